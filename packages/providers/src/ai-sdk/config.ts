import type { SdkModel } from "./spec.js";

/**
 * The settings that the SDK's own packages keep on a model object. They are not part of the specification, and a model
 * that is wrapped in middleware shows none, so every use must work without them.
 */
export interface ModelConfig {
  readonly baseURL?: unknown;
  readonly url?: unknown;
  /** The request's headers with its key, or a function that gives them, at once or later. */
  readonly headers?: unknown;
}

export function configOf(model: SdkModel): ModelConfig {
  return Object(Reflect.get(model, "config"));
}

/** Where the model sends its requests, if that can be seen. Credentials and the query are left out. */
export function baseUrlOf(model: SdkModel): string | undefined {
  const { url, baseURL } = configOf(model);
  try {
    const { origin, pathname } = new URL(
      typeof url === "function" ? url({ path: "", modelId: model.modelId }) : baseURL,
    );
    return origin + pathname.replace(/\/+$/, "");
  } catch {
    return undefined;
  }
}
