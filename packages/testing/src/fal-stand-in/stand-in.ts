import { randomBytes, randomUUID } from "node:crypto";
import { Clock } from "../server/clock.js";
import { Faults } from "../server/faults.js";
import { listen, stop } from "../server/listen.js";
import { requestHandler } from "../server/request-handler.js";
import { waitFor } from "../server/wait-for.js";
import type { FalJobRecord } from "./job.js";
import type { FalModel } from "./model.js";
import { FAL, type FalFault, type FalRequestRecord } from "./routes/table.js";
import type { FalHistory, FalUploadRecord, Service } from "./service.js";

export interface FalStandInOptions {
  models?: readonly FalModel[];
  /** The one key that is accepted. Random by default. */
  key?: string;
  /** How long a job that succeeds runs, at least. Default 20. */
  durationMs?: number;
  history?: FalHistory;
  /** How far the server's clock is ahead, or behind if negative. Default 0. */
  clockSkewMs?: number;
}

export interface FalStandIn {
  /** The origin of the queue, the platform API, the start of an upload, and files. */
  readonly url: string;
  /** The origin that takes the bytes of uploads and serves partners' files, on a second port. */
  readonly storageUrl: string;
  readonly key: string;
  readonly env: { FAL_BASE_URL: string; FAL_KEY: string };
  /** The submitted requests, oldest first. Like `uploads` and `requests`, this list is updated in place. */
  readonly jobs: readonly Readonly<FalJobRecord>[];
  readonly uploads: readonly Readonly<FalUploadRecord>[];
  /** Every HTTP request. */
  readonly requests: readonly Readonly<FalRequestRecord>[];
  /** Adds a model, or replaces the one of that name. */
  addModel(model: FalModel): void;
  /** Returns a function that removes the fault. */
  inject(fault: FalFault): () => void;
  /** Replaces the `history` option. */
  setHistory(history: FalHistory): void;
  /** With no credit, submits and uploads get 403. */
  setCredit(hasCredit: boolean): void;
  /** Acts as if an hour had passed: the queue loses the results of finished jobs. The history and files are kept. */
  expire(): void;
  /** Deletes every output file and upload. */
  deleteFiles(): void;
  /** Resolves once the condition holds. Rejects after 30 s, or if the server closes first. */
  waitFor(condition: () => boolean): Promise<void>;
  /** Stops the server and ends its sockets and timers. May be called more than once. */
  close(): Promise<void>;
}

/** Starts a server on a random loopback port that behaves like fal's queue, platform and storage APIs. */
export async function startFalStandIn(options: FalStandInOptions = {}): Promise<FalStandIn> {
  const {
    key = `${randomUUID()}:${randomBytes(16).toString("hex")}`,
    durationMs = 20,
    history = {},
  } = options;
  const clock = new Clock(options.clockSkewMs ?? 0);
  const models: Service["models"] = new Map();
  const addModel = (model: FalModel): void => {
    if (!/^[\w.-]+(\/[\w.-]+)+$/.test(model.name))
      throw new TypeError(`A model's name must be "owner/app" or "owner/app/path", not "${model.name}"`);
    models.set(model.name, { model, updatedAt: clock.now() });
  };
  for (const model of options.models ?? []) addModel(model);

  const { server, origin } = await listen();
  const { server: storage, origin: storageOrigin } = await listen();
  const service: Service = {
    origin,
    storageOrigin,
    key,
    durationMs,
    clock,
    models,
    history,
    hasCredit: true,
    jobs: new Map(),
    jobRecords: [],
    files: new Map(),
    slots: new Map(),
    uploads: [],
  };
  const faults = new Faults();
  const requests: FalRequestRecord[] = [];
  const closing = new AbortController();
  for (const each of [server, storage]) each.on("request", requestHandler(FAL, service, faults, requests));

  return {
    url: origin,
    storageUrl: storageOrigin,
    key,
    env: { FAL_BASE_URL: origin, FAL_KEY: key },
    jobs: service.jobRecords,
    uploads: service.uploads,
    requests,
    addModel,
    inject: (fault) => faults.add(fault),
    setHistory(changed) {
      service.history = changed;
    },
    setCredit(hasCredit) {
      service.hasCredit = hasCredit;
    },
    expire() {
      for (const job of service.jobs.values()) job.expired = job.finished;
    },
    deleteFiles: () => service.files.clear(),
    waitFor: (condition) => waitFor(condition, closing.signal),
    async close() {
      closing.abort();
      clock.stop();
      for (const job of service.jobs.values()) if (!job.finished) job.interruption.abort();
      await Promise.all([server, storage].map(stop));
    },
  };
}
