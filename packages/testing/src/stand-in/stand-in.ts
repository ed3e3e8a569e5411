import { randomBytes } from "node:crypto";
import { Clock } from "../server/clock.js";
import { Faults } from "../server/faults.js";
import { listen, stop } from "../server/listen.js";
import { requestHandler } from "../server/request-handler.js";
import { waitFor } from "../server/wait-for.js";
import { Catalog } from "./catalog.js";
import type { Fault } from "./faults.js";
import type { ModelInput, StandInModel } from "./model.js";
import type { PredictionRecord } from "./prediction.js";
import { Predictions } from "./predictions.js";
import { REPLICATE, type RequestRecord } from "./routes/table.js";
import type { Service } from "./service.js";
import { Throttle, type ThrottleLimit } from "./throttle.js";
import { type UploadRecord, Uploads } from "./uploads.js";

export interface StandInOptions {
  models?: readonly StandInModel[];
  /** From a deployment's `owner/name` to that of the model it runs. */
  deployments?: Record<string, string>;
  /** The one token that is accepted. Random by default. */
  token?: string;
  /** How long a prediction that succeeds runs, at least. Default 20. */
  durationMs?: number;
  /** How long a new prediction is missing from the list. Default 0. */
  listDelayMs?: number;
  /** Gives a prediction's input as the list, or a read by id, shows it. Default: as it was sent. */
  showInput?(input: ModelInput, route: "list" | "get"): ModelInput;
  /** How far the server's clock is ahead, or behind if negative. Default 0. */
  clockSkewMs?: number;
}

export interface StandIn {
  /** The origin, without `/v1`. */
  readonly url: string;
  /** The origin of presigned files, on a second port. */
  readonly storageUrl: string;
  readonly token: string;
  readonly env: { REPLICATE_BASE_URL: string; REPLICATE_API_TOKEN: string };
  /** The predictions, oldest first. Like `uploads` and `requests`, this list is updated in place. */
  readonly predictions: readonly Readonly<PredictionRecord>[];
  readonly uploads: readonly Readonly<UploadRecord>[];
  readonly requests: readonly Readonly<RequestRecord>[];
  /** Adds a model. If the name already exists, this adds a newer version, and the older versions can still be run. */
  addModel(model: StandInModel): void;
  /** Returns a function that removes the fault. */
  inject(fault: Fault): () => void;
  /** Answers creates over the limit with 429. `undefined` lifts the limit. */
  throttle(limit: ThrottleLimit | undefined): void;
  /** Acts as if an hour had passed: finished predictions lose their input, output and files. Uploads are kept. */
  expire(): void;
  /** Resolves once the condition holds. Rejects after 30 s, or if the server closes first. */
  waitFor(condition: () => boolean): Promise<void>;
  /** Stops the server and ends its sockets and timers. May be called more than once. */
  close(): Promise<void>;
}

/** Starts a server on a random loopback port that behaves like Replicate's HTTP API. */
export async function startStandIn(options: StandInOptions = {}): Promise<StandIn> {
  const {
    token = `r8_${randomBytes(19).toString("hex").slice(1)}`,
    durationMs = 20,
    listDelayMs = 0,
  } = options;
  const clock = new Clock(options.clockSkewMs ?? 0);
  const catalog = new Catalog(options.deployments ?? {});
  const addModel = (model: StandInModel): void => catalog.publish(model, clock.now());
  for (const model of options.models ?? []) addModel(model);

  const { server, origin } = await listen();
  const { server: storage, origin: storageOrigin } = await listen();

  const predictions = new Predictions(clock);
  const uploads = new Uploads();
  const service: Service = {
    origin,
    storageOrigin,
    token,
    durationMs,
    listDelayMs,
    showInput: options.showInput,
    clock,
    catalog,
    predictions,
    uploads,
  };
  const faults = new Faults();
  const requests: RequestRecord[] = [];
  const closing = new AbortController();
  for (const each of [server, storage])
    each.on("request", requestHandler(REPLICATE, service, faults, requests));

  return {
    url: origin,
    storageUrl: storageOrigin,
    token,
    env: { REPLICATE_BASE_URL: origin, REPLICATE_API_TOKEN: token },
    predictions: predictions.records,
    uploads: uploads.records,
    requests,
    addModel,
    inject: (fault) => faults.add(fault),
    throttle: (limit) => {
      service.throttle = limit && new Throttle(limit);
    },
    expire: () => predictions.expireFinished(),
    waitFor: (condition) => waitFor(condition, closing.signal),
    close: async () => {
      closing.abort();
      clock.stop();
      predictions.interruptRunning();
      await Promise.all([server, storage].map(stop));
    },
  };
}
