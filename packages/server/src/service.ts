import type { RunStore, Runtime, StoredRun } from "@replicate-agent/engine";
import { unknownRun } from "@replicate-agent/engine";
import type { RunManager } from "@replicate-agent/engine/internal";
import { isBatch } from "@replicate-agent/engine/internal";
import type { ReviewLinks } from "./access/review-links.js";
import type { BatchLauncher } from "./batches/launcher.js";
import type { BatchRows } from "./batches/rows.js";
import type { Presenter } from "./files/presenter.js";
import type { StoredFiles } from "./files/stored-files.js";
import type { ApiOptions } from "./options.js";
import { refusal } from "./problems.js";
import type { WaitingQuestions } from "./waiting-questions.js";

/** What the routes have to work with. */
export interface Service {
  readonly options: ApiOptions;
  readonly basePath: string;
  readonly runtime: Runtime;
  readonly manager: RunManager;
  readonly store: RunStore;
  readonly files: StoredFiles;
  readonly presenter: Presenter;
  readonly questions: WaitingQuestions;
  readonly links: ReviewLinks;
  readonly rows: BatchRows;
  readonly launcher: BatchLauncher;
  /** Tells the server's owner of an error that no caller has caused. */
  report(error: unknown): void;
}

export async function requireRun(store: RunStore, id: string): Promise<StoredRun> {
  const run = await store.get(id);
  if (run && !isBatch(run)) return run;
  throw unknownRun(id);
}

export async function requireBatch(store: RunStore, id: string): Promise<StoredRun> {
  const batch = await store.get(id);
  if (batch && isBatch(batch)) return batch;
  throw refusal("unknown_batch", `There is no batch "${id}" in this store.`);
}
