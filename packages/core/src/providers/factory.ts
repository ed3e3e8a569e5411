import type { Untyped } from "../agents/metadata.js";
import type { JsonSchema } from "../json.js";
import type { Provider } from "./provider.js";

/** Makes a provider from an entry under `providers` in YAML. It is given the entry's `name`, and its keys in camelCase. */
export interface ProviderFactory {
  (settings: Untyped): Provider | Promise<Provider>;
  /**
   * Describes the entry's keys as they are written, in snake_case and without `type`, so that a mistake is reported with
   * its line. A factory that loads its code late gives a function.
   */
  readonly settingsSchema?: JsonSchema | (() => Promise<JsonSchema>);
}
