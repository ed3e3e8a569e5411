import type { ErrorInfo, Json } from "@replicate-agent/core";
import { decode, encode } from "../values/codec.js";
import type { Secrets } from "../values/secrets.js";
import type { History } from "./history.js";
import type { JournalEntry } from "./records.js";
import type { RunHold } from "./store.js";

/** A held run's journal: writes records, keeps their history current, and keeps secrets out. */
export class Journal {
  constructor(
    private readonly hold: RunHold,
    readonly history: History,
    readonly secrets: Secrets,
    private readonly filesDir: string | undefined,
  ) {}

  /** For what is free to redo. */
  append(entry: JournalEntry, at: number = Date.now()): void {
    const record = { ...entry, at };
    this.history.apply(record);
    this.hold.append(record);
  }

  /** For what was paid for: on disk when this resolves. */
  commit(entry: JournalEntry): Promise<void> {
    this.append(entry);
    return this.hold.sync();
  }

  /** Keeps what user code gave, for `recall`. */
  note(step: string, key: string, value: unknown): void {
    this.append({ type: "step.noted", step, key, value: this.store(value) });
  }

  recall(step: string, key: string): { readonly value: unknown } | undefined {
    const noted = this.history.note(step, key);
    return noted === undefined ? undefined : { value: this.load(noted) };
  }

  store(value: unknown): Json {
    return encode(this.secrets.hide(value), this.filesDir);
  }

  load(json: Json): unknown {
    return this.secrets.reveal(decode(json, this.filesDir));
  }

  storeError(error: ErrorInfo): ErrorInfo {
    return { ...error, message: this.secrets.hide(error.message) };
  }
}
