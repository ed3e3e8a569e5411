import { type FileValue, InputError, isFile, isRecord, type JsonSchema } from "@replicate-agent/core";
import { isText, listOf } from "@replicate-agent/core/internal";
import { mainPartOf } from "../../values/main-file.js";
import { allows, isFileInput, propertyOf, takesFiles } from "../../values/schema/shape.js";
import { describeValue, isFileList, textOf } from "../../values/text.js";
import type { StepValue } from "../step-value.js";
import { isUrlInput } from "./url-inputs.js";

export interface BindTarget {
  readonly label: string;
  /** Absent when the provider does not describe its models. */
  readonly schema: JsonSchema | undefined;
  /** Inputs that constants or defaults already set. */
  readonly preset: readonly string[];
  readonly notice: (message: string) => void;
}

type Inputs = Record<string, unknown>;

/**
 * Binds the previous value to the inputs of a step without a mapping. If two inputs could take the value, it throws an
 * error that says what mapping to write.
 */
export function bind(previous: StepValue, target: BindTarget): Inputs {
  const { members, trusted } = previous;
  const value = mainPartOf(previous.value);
  const inputs =
    (members && bindValue(members.flatMap(partsOf), trusted, target)) ?? bindValue(value, trusted, target);
  if (inputs) return inputs;
  if (!isSelfSufficient(target) || couldTake(value, target)) throw cannotBind(value, target);
  if (!isEmpty(value))
    target.notice(`${target.label} gets only its constants; the previous value is not sent.`);
  return {};
}

function bindValue(value: unknown, trusted: boolean, target: BindTarget): Inputs | undefined {
  if (isRecord(value)) return bindObject(value, trusted, target);
  const parts: unknown[] = Array.isArray(value)
    ? value.flatMap((item) => (isRecord(item) ? mainPartOf(item) : [item]))
    : [value];
  const texts = parts.filter(isText);
  const files = parts.filter(isFile);
  if (parts.length === 0 || texts.length + files.length < parts.length) return undefined;

  const entries: [string | undefined, unknown][] = [];
  if (texts.length > 0) {
    const mayBePath = trusted && files.length === 0;
    entries.push([textInput(target) ?? (mayBePath ? fileInput(target) : undefined), texts.join("\n")]);
  }
  if (files.length > 0) entries.push([fileInput(target), files.length === 1 ? files[0] : files]);

  const names = new Set(entries.map(([name]) => name));
  return names.has(undefined) || names.size < entries.length ? undefined : Object.fromEntries(entries);
}

function bindObject(object: Inputs, trusted: boolean, target: BindTarget): Inputs | undefined {
  const keys = Object.keys(object);
  const { schema } = target;
  if (!schema?.properties) return keys.length > 0 ? object : undefined;
  const known = keys.filter((key) => propertyOf(schema, key));
  if (known.length === 0)
    return keys.length === 1 ? bindValue(Object.values(object)[0], trusted, target) : undefined;
  const rest = keys.filter((key) => !propertyOf(schema, key));
  if (rest.length > 0)
    target.notice(`${target.label} has no input for ${listOf(rest)}, which will not be sent.`);
  return Object.fromEntries(known.map((key) => [key, object[key]]));
}

function partsOf(member: unknown): (string | FileValue)[] {
  if (member === null) return [];
  const part = mainPartOf(member);
  return isFile(part) ? [part] : isFileList(part) ? part : [textOf(part)];
}

export function textInput(target: Pick<BindTarget, "schema" | "preset">): string | undefined {
  if (!target.schema?.properties || propertyOf(target.schema, "prompt")) return "prompt";
  const required = requiredInputs(target, (schema) => allows(schema, "string"));
  const named = propertyOf(target.schema, "text") && "text";
  const isUrl = (name: string): boolean => isFileInput(propertyOf(target.schema, name));
  return (
    only(required.filter((name) => !isUrl(name))) ??
    named ??
    only(required.filter((name) => !target.preset.includes(name)))
  );
}

function fileInput(target: BindTarget): string | undefined {
  if (!target.schema?.properties) return target.schema?.patternProperties ? undefined : "file";
  const unset = Object.entries(target.schema.properties).filter(([name]) => !target.preset.includes(name));
  return (
    only(requiredInputs(target, takesFiles)) ??
    only(unset.flatMap(([name, schema]) => (takesFiles(schema) ? [name] : []))) ??
    only((target.schema.required ?? []).filter((name) => isUrlInput(name, propertyOf(target.schema, name))))
  );
}

/** Gives the required inputs that pass `test`. Preset inputs are left out, unless all of them are preset. */
function requiredInputs(
  { schema, preset }: Pick<BindTarget, "schema" | "preset">,
  test: (schema: JsonSchema) => boolean,
): string[] {
  const required = (schema?.required ?? []).filter((name) => test(propertyOf(schema, name) ?? {}));
  const unset = required.filter((name) => !preset.includes(name));
  return unset.length > 0 ? unset : required;
}

/**
 * Whether an unset input could take this text or file. If one could, dropping the value would lose what the user meant
 * to send.
 */
function couldTake(value: unknown, { schema, preset }: BindTarget): boolean {
  const unset = Object.entries(schema?.properties ?? {}).flatMap(([name, wanted]) =>
    preset.includes(name) ? [] : [wanted],
  );
  if (isFile(value) || isFileList(value))
    return unset.some(takesFiles) || (!schema?.properties && Boolean(schema?.patternProperties));
  return (
    isText(value) && unset.some((wanted) => wanted.type === "string" && !wanted.enum && !takesFiles(wanted))
  );
}

/** Whether constants alone give the call something to work on. */
function isSelfSufficient({ schema, preset }: BindTarget): boolean {
  if (!schema?.properties) return preset.length > 0;
  if (schema.required?.length) return schema.required.every((name) => preset.includes(name));
  const isSubject = (name: string): boolean =>
    name === "prompt" || takesFiles(propertyOf(schema, name) ?? {});
  const names = Object.keys(schema.properties);
  return names.some(isSubject) ? preset.some(isSubject) : preset.length > 0 || names.length === 0;
}

function cannotBind(value: unknown, target: BindTarget): InputError {
  const names = Object.keys(target.schema?.properties ?? { prompt: {} });
  const files = isFile(value) || isFileList(value);
  const fitting = names.filter((name) => {
    const wanted = propertyOf(target.schema, name);
    return takesFiles(wanted ?? {}) === files || (files && isUrlInput(name, wanted));
  });

  const name = (files ? undefined : textInput(target)) ?? fitting[0];
  const source = `output${pathToPart(value)}`;
  let advice = `Write the mapping, such as input_map: { ${name}: ${source} }.`;
  if (name === undefined)
    advice = `It takes no ${files ? "file" : "text"}; map something else to it with input_map.`;
  if (files && !target.schema?.properties)
    advice = "Name it in a mapping, such as input_map: { image_url: output }.";
  if (isEmpty(value)) advice = `Pass an input, such as {"${name ?? names[0]}": "…"}.`;

  return new InputError(
    `Cannot tell which input of ${target.label} should get ${describeValue(value)}. ${advice} ` +
      (files && !target.schema?.properties
        ? "Its inputs are not known."
        : `Its inputs are: ${listOf(names, 30)}.`),
    { code: isEmpty(value) ? "missing_input" : "cannot_bind" },
  );
}

/** Gives the path to suggest in a mapping: a list's first item, or an object's main text, or else its first key. */
function pathToPart(value: unknown): string {
  if (Array.isArray(value) && value.length > 0 && !isFileList(value)) return `[0]${pathToPart(value[0])}`;
  const entries = isRecord(value) ? Object.entries(value) : [];
  const weight = ([key, part]: [string, unknown]): number =>
    isText(part) ? part.length + (/text|transcription/.test(key) ? 1e9 : 0) : -1;
  const [first] = entries.toSorted((a, b) => weight(b) - weight(a));
  return first ? `.${first[0]}` : "";
}

function isEmpty(value: unknown): boolean {
  return value === null || (isRecord(value) && Object.keys(value).length === 0);
}

function only(names: readonly string[]): string | undefined {
  return names.length === 1 ? names[0] : undefined;
}
