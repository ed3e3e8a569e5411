import { isDeepStrictEqual } from "node:util";
import type { Reference } from "@replicate-agent/dsl";
import { hasKey } from "../values/data.js";

/** The part of a scope that determines what its names mean. */
export interface NameScope {
  readonly input: unknown;
  readonly previous: { readonly value: unknown };
  readonly locals: Readonly<Record<string, unknown>>;
}

export interface ResolvedName {
  /** `ambiguous` is a key that the input and the previous value both have, with different values. */
  readonly source: "input" | "output" | "steps" | "local" | "secrets" | "ambiguous" | "unknown";
  /**
   * The keys that are read from the source. For `topic.title`, which means `input.topic.title`, they are `topic` and
   * `title`.
   */
  readonly keys: readonly string[];
}

/** Workflows could use these names as keys before expressions had them, so a key of the same name wins. */
const YIELDING_NAMES = ["matrix", "take"];

/** Says what a reference in an expression reads. Runs, the check and forecasts all resolve names here. */
export function resolveName(reference: Reference, { input, previous, locals }: NameScope): ResolvedName {
  const [name = "", ...keys] = reference;
  if (name === "input" || name === "output" || name === "steps") return { source: name, keys };
  const isLocal = Object.hasOwn(locals, name);
  if (isLocal && !YIELDING_NAMES.includes(name)) return { source: "local", keys };

  const { value } = previous;
  if (hasKey(input, name)) {
    const differs = hasKey(value, name) && !isDeepStrictEqual(value[name], input[name]);
    return { source: differs ? "ambiguous" : "input", keys: reference };
  }
  if (hasKey(value, name)) return { source: "output", keys: reference };
  if (isLocal) return { source: "local", keys };
  return name === "secrets" ? { source: "secrets", keys } : { source: "unknown", keys: reference };
}
