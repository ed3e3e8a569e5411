import { createRuntime } from "../../packages/engine/dist/index.js";
import { replicate } from "../../packages/providers/dist/index.js";
import { openSqliteStore } from "../../packages/store-sqlite/dist/index.js";

/** A runtime on disk that calls the stand-in. `settings` are those of `replicate()`. */
export function clientOf(dir, settings, options = {}) {
  if (!settings.baseUrl) throw new Error("This sample needs the stand-in's address and token.");
  return createRuntime({ providers: [replicate(settings)], store: openSqliteStore(dir), ...options });
}
