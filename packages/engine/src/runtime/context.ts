import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type FileValue, messageOf } from "@replicate-agent/core";
import type PQueue from "p-queue";
import type { Breakers } from "../calls/breakers.js";
import { Budget } from "../calls/budget.js";
import { toNanos } from "../calls/cost.js";
import { Stops } from "../calls/stops.js";
import type { History } from "../journal/history.js";
import { Journal } from "../journal/journal.js";
import type { RunSettings } from "../journal/records.js";
import type { RunHold, RunStore } from "../journal/store.js";
import type { Catalog } from "../plan/catalog.js";
import { once, type RunContext } from "../steps/context.js";
import { file } from "../values/local-file.js";
import { RunFiles } from "../values/run-files.js";
import type { Secrets } from "../values/secrets.js";
import type { RunControls, RunEventBody } from "./types.js";

/** What the runs of one runtime share. */
export interface Services {
  readonly store: RunStore;
  readonly catalog: Catalog;
  readonly slots: PQueue;
  readonly breakers: Breakers;
}

export interface HeldRun {
  readonly id: string;
  readonly hold: RunHold;
  readonly history: History;
  readonly secrets: Secrets;
  /** Notices that need not be given again. */
  readonly told: Set<string>;
  readonly settings: RunSettings;
  readonly cwd: string;
  readonly openFile: (path: string) => FileValue;
}

export interface LiveRun extends RunContext {
  emit(event: RunEventBody): void;
}

export function liveRun(services: Services, held: HeldRun, onEvent: RunControls["onEvent"]): LiveRun {
  const { store, slots, breakers } = services;
  const { id, hold, history, secrets, told, settings, cwd, openFile } = held;
  const emit = (event: RunEventBody): void => {
    try {
      const { type, ...rest } = event;
      onEvent?.({ type, run: id, ...secrets.hide(rest) } as Parameters<NonNullable<typeof onEvent>>[0]);
    } catch (error) {
      // A faulty listener must not cost a paid call.
      if (isNew(told, "onEvent"))
        process.emitWarning(`onEvent threw, and the run goes on: ${messageOf(error)}`);
    }
  };
  const budget = once(() => {
    const reserved = [...history.openCalls.values()].reduce((sum, { intent }) => sum + intent.reserved, 0);
    return new Budget(
      settings.budget === undefined ? Infinity : toNanos(settings.budget),
      history.spentNanos + reserved,
    );
  });
  return {
    id,
    store,
    slots,
    breakers,
    settings,
    cwd,
    openFile,
    emit,
    journal: new Journal(hold, history, secrets, store.filesDir),
    files: new RunFiles(
      store.filesDir ? join(store.filesDir, id) : join(tmpdir(), `replicate-agent-${randomUUID()}`),
    ),
    stops: new Stops(),
    // Made at the first call, when any calls carried over from another run are in the history.
    get budget() {
      return budget();
    },
    notice(message, step) {
      if (isNew(told, message)) emit({ type: "notice", message, step });
    },
  };
}

/** Reads and hashes each local file once. */
export function fileOpener(): (path: string) => FileValue {
  const opened = new Map<string, FileValue>();
  return (path) => {
    const value = opened.get(path) ?? file(path);
    opened.set(path, value);
    return value;
  };
}

function isNew(seen: Set<string>, key: string): boolean {
  return seen.size < seen.add(key).size;
}
