import { InputError, isRecord, type Json } from "@replicate-agent/core";
import { decode } from "../values/codec.js";
import { hashOf } from "../values/hash.js";
import { marksIn, Secrets } from "../values/secrets.js";

/** A resume needs secret inputs that the store, which keeps only their hashes, cannot give. */
export class SecretRequiredError extends InputError {
  override readonly name: string = "SecretRequiredError";

  /** @param inputs The keys of the run's input that hold them. */
  constructor(readonly inputs: readonly string[]) {
    const example = JSON.stringify(Object.fromEntries(inputs.map((name) => [name, "…"])));
    super(`Secret inputs are not stored. Give the same ones again, as the input ${example}.`, {
      code: "secret_required",
    });
  }
}

/** A run's input as it was given, with its secrets taken from `offered`. */
export function recallInput(stored: Json, filesDir: string | undefined, offered: unknown): unknown {
  const input = revealed(stored, filesDir, offered);
  const entries: [string, unknown][] = isRecord(input) ? Object.entries(input) : [["input", input]];
  const missing = entries.flatMap(([name, value]) => (marksIn(value).length > 0 ? [name] : []));
  if (missing.length > 0) throw new SecretRequiredError(missing);
  return input;
}

export function hasInput(stored: Json | undefined, filesDir: string | undefined, input: unknown): boolean {
  return stored !== undefined && hashOf(revealed(stored, filesDir, input)) === hashOf(input);
}

function revealed(stored: Json, filesDir: string | undefined, offered: unknown): unknown {
  const hidden = decode(stored, filesDir);
  const secrets = new Secrets();
  secrets.recall(hidden, offered);
  return secrets.reveal(hidden);
}
