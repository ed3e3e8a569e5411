import type { Clock } from "../server/clock.js";
import type { Catalog } from "./catalog.js";
import type { ModelInput } from "./model.js";
import type { Predictions } from "./predictions.js";
import type { Throttle } from "./throttle.js";
import type { Uploads } from "./uploads.js";

/** The settings and state that the routes work on. */
export interface Service {
  readonly origin: string;
  /** The second origin, which serves presigned files. */
  readonly storageOrigin: string;
  readonly token: string;
  readonly durationMs: number;
  readonly listDelayMs: number;
  readonly showInput: ((input: ModelInput, route: "list" | "get") => ModelInput) | undefined;
  readonly clock: Clock;
  readonly catalog: Catalog;
  readonly predictions: Predictions;
  readonly uploads: Uploads;
  throttle?: Throttle;
}
