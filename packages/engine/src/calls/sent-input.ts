import type { JsonSchema } from "@replicate-agent/core";
import type { CallIntended } from "../journal/records.js";
import { hashOf } from "../values/hash.js";
import { propertyOf } from "../values/schema/shape.js";
import { textOf } from "../values/text.js";

// What a start sent is journalled as a hash for each input, so that its job can be recognised after a lost reply.

type Inputs = Readonly<Record<string, unknown>>;
type Fingerprint = NonNullable<CallIntended["sent"]>;

/** How a job's input compares with a start's. With `maybe`, the job can be neither adopted nor ruled out. */
export type InputMatch = "same" | "maybe" | "other";

/** Marks the hash of an input with inline data, which a provider may drop when it shows the input back. */
const INLINE = "inline ";
const ELLIPSIS = /(\.\.\.|…)$/;
/** A text that matches the sent text for at least this long, and then stops, has probably been truncated. */
const MIN_TRUNCATED_LENGTH = 100;

/**
 * Hashes each input. A secret gets `null`, which matches anything, since a provider may mask it and it does not change
 * the answer.
 */
export function fingerprint(input: Inputs, secrets: readonly string[]): Fingerprint {
  const mark = (name: string, value: unknown): string | null =>
    secrets.includes(name) ? null : (holdsInlineData(value) ? INLINE : "") + hashOf(value);
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, mark(name, value)]));
}

/** Gives a key that is equal for starts which sent the same input to the same model. */
export function requestKey({ model, sent }: CallIntended): string {
  return hashOf([model, sent]);
}

/**
 * Compares a job's input, as its provider shows it, with what a start sent. Only a differing value, or no field in
 * common, rules the job out.
 */
export function compareInput(
  { sent = {}, input }: CallIntended,
  shown: Inputs | undefined,
  schema: JsonSchema | undefined,
): InputMatch {
  const names = Object.keys(sent);
  const listed = Object.keys(shown ?? {});
  if (!shown || (listed.length === 0 && names.length > 0)) return "maybe";
  const added = listed.filter((name) => !Object.hasOwn(sent, name));
  if (added.length === listed.length && names.length > 0) return "other";

  const compareField = (name: string): InputMatch => {
    const [hash, value] = [sent[name], shown[name]];
    if (!hash || hash.replace(INLINE, "") === hashOf(value)) return "same";
    const isHidden =
      value === undefined || value === null || (hash.startsWith(INLINE) && !holdsInlineData(value));
    return isHidden || mayBeReformatted(value, (input as Inputs)[name]) ? "maybe" : "other";
  };
  // A provider may add its own fields and the model's defaults. Any other input would have changed the answer.
  const isHarmless = (name: string): boolean => {
    const known = propertyOf(schema, name);
    return known ? hashOf(shown[name]) === hashOf(known.default ?? null) : schema?.properties !== undefined;
  };

  const fields = names.map(compareField);
  if (fields.includes("other")) return "other";
  return fields.includes("maybe") || !added.every(isHarmless) ? "maybe" : "same";
}

/** Whether `shown` could be `sent` after a provider has cut it short, changed its spacing or changed its type. */
function mayBeReformatted(shown: unknown, sent: unknown): boolean {
  const plain = (value: unknown): string => textOf(value).normalize().replaceAll(/\s+/g, " ").trim();
  const [text, whole] = [plain(shown), plain(sent)];
  const mayBeCut = ELLIPSIS.test(text) || text.length >= MIN_TRUNCATED_LENGTH;
  return text === whole || (mayBeCut && whole.startsWith(text.replace(ELLIPSIS, "")));
}

function holdsInlineData(value: unknown): boolean {
  return [value]
    .flat()
    .some((item) => typeof item === "string" && /^data:[^\s,]*,/.test(item) && !/(\.\.\.|…|,)$/.test(item));
}
