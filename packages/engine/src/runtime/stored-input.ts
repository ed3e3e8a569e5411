import { InputError, isRecord, type Json } from "@replicate-agent/core";
import { decode } from "../values/codec.js";
import { hasKey, toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";
import { marksIn, revealedBy } from "../values/secrets.js";

/** A resume needs secret inputs that the store, which keeps only their hashes, cannot give. */
export class SecretRequiredError extends InputError {
  override readonly name: string = "SecretRequiredError";

  /** @param inputs The keys of the run's input that hold them. */
  constructor(readonly inputs: readonly string[]) {
    const example = JSON.stringify(Object.fromEntries(inputs.map((name) => [name, "…"])));
    super(`Secret inputs are not stored. Give them again, as the input ${example}.`, {
      code: "secret_required",
    });
  }
}

/**
 * Rebuilds a run's input, with its secrets taken from `offered`. An offered secret may differ from the original one.
 */
export function recallInput(stored: Json, filesDir: string | undefined, offered: unknown): unknown {
  const input = revealed(stored, filesDir, offered);
  const missing: string[] = [];
  const renewed = (name: string, value: unknown): unknown => {
    if (marksIn(value).length === 0) return value;
    if (hasKey(offered, name)) return toData(offered[name], "The input");
    missing.push(name);
    return value;
  };
  const whole = isRecord(input)
    ? Object.fromEntries(Object.entries(input).map(([name, value]) => [name, renewed(name, value)]))
    : renewed("input", input);
  if (missing.length > 0) throw new SecretRequiredError(missing);
  return whole;
}

export function hasInput(stored: Json | undefined, filesDir: string | undefined, input: unknown): boolean {
  return stored !== undefined && hashOf(revealed(stored, filesDir, input)) === hashOf(input);
}

function revealed(stored: Json, filesDir: string | undefined, offered: unknown): unknown {
  return revealedBy(offered, decode(stored, filesDir));
}
