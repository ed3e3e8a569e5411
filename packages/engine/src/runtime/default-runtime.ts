import { shared } from "@replicate-agent/core";
import { createRuntime } from "./runtime.js";
import type { Runtime } from "./types.js";

const slot = shared<{ runtime?: Runtime | undefined }>("default-runtime", () => ({}));

/** Sets the runtime that a workflow's own `.run()` uses. `undefined` goes back to the registered providers in memory. */
export function setDefaultRuntime(runtime: Runtime | undefined): void {
  slot.runtime = runtime;
}

export function defaultRuntime(): Runtime {
  slot.runtime ??= createRuntime();
  return slot.runtime;
}
