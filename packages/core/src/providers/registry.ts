import { DefinitionError } from "../errors.js";
import { shared } from "../shared.js";
import type { Provider } from "./provider.js";

const JOB_METHODS = ["describe", "start", "wait", "cancel", "recover"];

const registered = shared("providers", () => new Map<string, Provider>());

/** Checks that a provider has a name and either `run` or the whole job contract. */
export function defineProvider<P extends Provider>(provider: P): P {
  const lacks = (method: string): boolean => typeof Reflect.get(provider, method) !== "function";
  if (typeof provider.name !== "string" || provider.name === "") {
    throw new DefinitionError("A provider needs a name.", { code: "invalid_provider" });
  }
  const missing = ("start" in provider ? JOB_METHODS : ["run"]).filter(lacks);
  if (missing.length > 0) {
    throw new DefinitionError(
      `Provider "${provider.name}" lacks ${missing.join(", ")}. ` +
        `A provider has either run, or all of ${JOB_METHODS.join(", ")}.`,
      { code: "invalid_provider" },
    );
  }
  return provider;
}

/** Makes a provider available to every runtime, replacing one of the same name. */
export function registerProvider<P extends Provider>(provider: P): P {
  registered.set(provider.name, defineProvider(provider));
  return provider;
}

export function registeredProviders(): Provider[] {
  return [...registered.values()];
}
