import type { ErrorInfo, Json } from "@replicate-agent/core";
import { decode, encode } from "../values/codec.js";
import type { Cost } from "../values/money.js";
import { marksIn, type Secrets } from "../values/secrets.js";
import { changesCost } from "./call-history.js";
import type { History } from "./history.js";
import type { JournalEntry } from "./records.js";
import type { RunHold } from "./store.js";

/** Writes the records of a run that this process holds. It keeps the run's history current, and keeps secrets out. */
export class Journal {
  constructor(
    private readonly hold: Pick<RunHold, "append" | "sync">,
    readonly history: History,
    readonly secrets: Secrets,
    private readonly filesDir: string | undefined,
    private readonly onCost?: (cost: Cost) => void,
  ) {}

  /** Adds a record without waiting for the disk. Use it for work that is free to do again. */
  append(entry: JournalEntry, at: number = Date.now()): void {
    const record = Object.assign({}, entry, { at });
    this.history.apply(record);
    this.hold.append(record);
    if (this.onCost && changesCost(record)) this.onCost(this.history.calls.cost());
  }

  /** Adds a record, and resolves when it is on disk. Use it for work that is paid for. */
  commit(entry: JournalEntry): Promise<void> {
    this.append(entry);
    return this.hold.sync();
  }

  /** Keeps a value that user code gave, since the code might give another on a resume. */
  note(step: string, key: string, value: unknown): void {
    this.append({ type: "step.noted", step, key, value: this.encodeInput(value) });
  }

  /** Gives the value that `note` has kept. */
  recall(step: string, key: string): { readonly value: unknown } | undefined {
    const noted = this.history.note(step, key);
    const value = noted === undefined ? undefined : this.decode(noted);
    // A value with a secret that this process does not know has to be made again.
    return value === undefined || marksIn(value).length > 0 ? undefined : { value };
  }

  /** Turns a result into what a record holds, with its secrets hidden. */
  encode(value: unknown): Json {
    return encode(this.secrets.hide(value), this.filesDir);
  }

  encodeInput(value: unknown): Json {
    return encode(this.secrets.hideInput(value), this.filesDir);
  }

  encodeStepInput(value: unknown): Json {
    return encode(this.secrets.hideStepInput(value), this.filesDir);
  }

  encodeError(error: ErrorInfo): ErrorInfo {
    return { ...error, message: this.secrets.hide(error.message) };
  }

  decode(json: Json): unknown {
    return this.secrets.reveal(decode(json, this.filesDir));
  }
}
