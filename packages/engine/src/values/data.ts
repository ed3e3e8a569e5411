import { InputError, isFile, isPlainObject, isRecord, setOwn } from "@replicate-agent/core";

const MAX_VALUE_DEPTH: number = 200;

/**
 * Copies `value` so that it holds only JSON and files, which lets a resumed run see the same data as an uninterrupted
 * run. A value that JSON would silently lose, such as a Map or NaN, is refused.
 */
export function toData(value: unknown, label: string, depth: number = 0): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (isFile(value)) return value;
  if (depth >= MAX_VALUE_DEPTH)
    throw notData(`${label} is circular, or nested more than ${MAX_VALUE_DEPTH} deep.`);
  if (Array.isArray(value)) return Array.from(value, (item) => toData(item, label, depth + 1));
  if (isPlainObject(value)) {
    const copy = {};
    for (const key of Object.keys(value)) {
      const item = value[key];
      if (item !== undefined) setOwn(copy, key, toData(item, label, depth + 1));
    }
    return copy;
  }
  const toJSON = ArrayBuffer.isView(value) ? undefined : (value as { toJSON?: unknown }).toJSON;
  if (typeof toJSON === "function") return toData(toJSON.call(value), label, depth + 1);
  const kind = typeof value === "number" ? value : `a value of type ${value.constructor?.name}`;
  throw notData(`${label} holds ${kind}. Only JSON values and files, from file(path), can be kept.`);
}

function notData(message: string): InputError {
  return new InputError(message, { code: "not_data" });
}

export function hasKey(value: unknown, key: string): value is Record<string, unknown> {
  return isRecord(value) && Object.hasOwn(value, key);
}
