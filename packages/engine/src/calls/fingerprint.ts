import type { CallIntended } from "../journal/records.js";
import { hashOf } from "../values/hash.js";

type Inputs = Readonly<Record<string, unknown>>;
type Fingerprint = NonNullable<CallIntended["sent"]>;

/** Marks the hash of an input with inline data, which a provider may drop when it shows the input back. */
const INLINE = "inline ";

/** A secret may be masked when it is shown back, and does not change the answer, so it matches anything. */
export function fingerprint(input: Inputs, secrets: readonly string[]): Fingerprint {
  const mark = (name: string, value: unknown): string | null =>
    secrets.includes(name) ? null : (holdsInlineData(value) ? INLINE : "") + hashOf(value);
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, mark(name, value)]));
}

/** Whether a job's input is the one that was sent. `masked` is the same but for inline data that it does not show. */
export function compare(sent: Fingerprint, input: Inputs): "same" | "masked" | "other" {
  if (!Object.keys(input).every((name) => Object.hasOwn(sent, name))) return "other";
  const differing = Object.entries(sent).filter(
    ([name, hash]) => hash !== null && hash.replace(INLINE, "") !== hashOf(input[name]),
  );
  if (differing.length === 0) return "same";
  return differing.every(([name, hash]) => hash?.startsWith(INLINE) && !holdsInlineData(input[name]))
    ? "masked"
    : "other";
}

function holdsInlineData(value: unknown): boolean {
  return [value]
    .flat()
    .some((item) => typeof item === "string" && /^data:[^\s,]*,/.test(item) && !/(\.\.\.|…|,)$/.test(item));
}
