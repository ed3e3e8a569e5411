import { InputError, isRecord, type Json } from "@replicate-agent/core";
import { isText, listOf } from "@replicate-agent/core/internal";
import { schemaDefaults } from "../compiler/inputs/build.js";
import type { Plan } from "../compiler/plan.js";
import { decode } from "../values/codec.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";
import { conformInputs, withoutUnset } from "../values/schema/conform.js";
import { marksIn, revealedBy, splitAtMarks } from "../values/secrets.js";

/**
 * Refuses an input for a stored run if it would change anything but a secret. The input may leave keys out. The message
 * names only keys, since a value may be secret.
 */
export function assertSameInput(id: string, plan: Plan, json: Json, given: unknown): void {
  if (given === undefined) return;
  const stored = decode(json);
  const offered = toData(given, "The input");
  // A resume asks for an input that is not an object under the name "input".
  const own = isRecord(stored) ? stored : { input: stored };
  if (isSameInput(stored, offered) || givesSecret(stored, offered)) return;

  const isOwn = (name: string, value: unknown): boolean =>
    isSameInput(own[name], value) ||
    givesSecret(stored, value) ||
    isSameInput(own[name], accepted(plan, name, value));
  const changed = isRecord(offered)
    ? Object.keys(offered).filter((name) => !isOwn(name, offered[name]))
    : undefined;
  if (changed?.length === 0) return;

  const where = changed ? `: ${listOf(changed.map((name) => `"${name}"`))} would change` : "";
  throw new InputError(
    `Run ${id} began with another input${where}. A run keeps its input, and takes only its secrets again. For this input, start a new run.`,
    { code: "different_input" },
  );
}

/** Whether the values are equal, where a secret's mark stands for any text, since a secret may be replaced. */
export function isSameInput(stored: unknown, offered: unknown): boolean {
  if (marksIn(stored).length === 0) return hashOf(stored) === hashOf(offered);
  if (isText(stored)) return isText(offered) && hasParts(offered, splitAtMarks(stored));
  if (Array.isArray(stored)) {
    return (
      Array.isArray(offered) &&
      offered.length === stored.length &&
      stored.every((item, index) => isSameInput(item, offered[index]))
    );
  }
  return (
    isRecord(stored) &&
    isRecord(offered) &&
    Object.keys({ ...stored, ...offered }).every((key) => isSameInput(stored[key], offered[key]))
  );
}

/** Whether the text is these parts in order, with anything between them. */
function hasParts(text: string, [first = "", ...middle]: readonly string[]): boolean {
  const last = middle.pop() ?? "";
  let index = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, index);
    if (found === -1) return false;
    index = found + part.length;
  }
  return text.startsWith(first) && text.slice(index).endsWith(last);
}

/** Whether `value` is one of the stored input's secrets. A secret is recognised by its hash, under any name. */
function givesSecret(stored: unknown, value: unknown): boolean {
  return isText(value) && marksIn(revealedBy(value, stored)).length < marksIn(stored).length;
}

/** The value as a new run would have stored it, such as `2` for `"2"`, or a default for a blank. */
function accepted({ workflow: { inputSchema } }: Plan, name: string, value: unknown): unknown {
  if (!inputSchema) return value;
  const inputs = { ...schemaDefaults(inputSchema), ...withoutUnset({ [name]: value }, inputSchema) };
  try {
    return conformInputs(inputs, inputSchema, { label: "the workflow", openFile: (text) => text })[name];
  } catch {
    return value;
  }
}
