import type { ErrorInfo, Json } from "@replicate-agent/core";
import type { Cost } from "../compiler/pricing.js";
import { decode, encode } from "../values/codec.js";
import type { Secrets } from "../values/secrets.js";
import { marksIn } from "../values/secrets.js";
import { changesCost } from "./call-history.js";
import type { History } from "./history.js";
import type { JournalEntry } from "./records.js";
import type { RunHold } from "./store.js";

/** A held run's journal: writes records, keeps their history current, and keeps secrets out. */
export class Journal {
  /** The steps that this pass has come to, and whether each was replayed whole, with all that it had called. Unset if there is nothing to pass over. */
  readonly visited: Map<string, boolean> | undefined;

  constructor(
    private readonly hold: RunHold,
    readonly history: History,
    readonly secrets: Secrets,
    private readonly filesDir: string | undefined,
    private readonly onCost?: (cost: Cost) => void,
  ) {
    this.visited = history.standing.size > 0 ? new Map() : undefined;
  }

  /** For what is free to redo. */
  append(entry: JournalEntry, at: number = Date.now()): void {
    // V8 takes several times as long over `{ ...entry, at }`.
    const record = Object.assign({}, entry, { at });
    this.history.apply(record);
    this.hold.append(record);
    if (this.onCost && changesCost(record)) this.onCost(this.history.calls.cost());
  }

  /** For what was paid for: on disk when this resolves. */
  commit(entry: JournalEntry): Promise<void> {
    this.append(entry);
    return this.hold.sync();
  }

  /** The steps that succeeded in an earlier pass, and that this one has not come to. */
  passedOver(): string[] | undefined {
    const { visited } = this;
    if (!visited) return undefined;
    const isReplayed = (path: string): boolean => {
      const parent = path.slice(0, Math.max(0, path.lastIndexOf("/")));
      return parent !== "" && (visited.get(parent) === true || isReplayed(parent));
    };
    return [...this.history.standing.keys()].filter((path) => !visited.has(path) && !isReplayed(path));
  }

  /** Keeps what user code gave, for `recall`. */
  note(step: string, key: string, value: unknown): void {
    this.append({ type: "step.noted", step, key, value: this.storeInput(value) });
  }

  recall(step: string, key: string): { readonly value: unknown } | undefined {
    const noted = this.history.note(step, key);
    const value = noted === undefined ? undefined : this.load(noted);
    // A value with a secret that this process does not know has to be made again.
    return value === undefined || marksIn(value).length > 0 ? undefined : { value };
  }

  store(value: unknown): Json {
    return encode(this.secrets.hide(value), this.filesDir);
  }

  storeInput(value: unknown): Json {
    return encode(this.secrets.hideInput(value), this.filesDir);
  }

  storeStepInput(value: unknown): Json {
    return encode(this.secrets.hideStepInput(value), this.filesDir);
  }

  load(json: Json): unknown {
    return this.secrets.reveal(decode(json, this.filesDir));
  }

  storeError(error: ErrorInfo): ErrorInfo {
    return { ...error, message: this.secrets.hide(error.message) };
  }
}
