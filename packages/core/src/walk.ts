import { type FileValue, isFile } from "./file-value.js";
import { isPlainObject } from "./json.js";

/** An object with keys of its own, as opposed to a file, a list or a scalar. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return isPlainObject(value) && !isFile(value);
}

/** `object[key] = value`, but `__proto__` is a key like any other. Several times quicker than `Object.fromEntries`. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === "__proto__")
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

/** A copy of `value` with each scalar and file replaced by what `replace` returns for it. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace));
  if (!isRecord(value)) return replace(value);
  const copy = {};
  for (const key of Object.keys(value)) setOwn(copy, key, mapLeaves(value[key], replace));
  return copy;
}

/** The scalars and files in `value` that pass `test`, in order. */
export function findLeaves<T>(value: unknown, test: (leaf: unknown) => leaf is T): T[] {
  const found: T[] = [];
  const visit = (node: unknown): void => {
    if (Array.isArray(node)) node.forEach(visit);
    else if (isRecord(node)) Object.values(node).forEach(visit);
    else if (test(node)) found.push(node);
  };
  visit(value);
  return found;
}

export function filesIn(value: unknown): FileValue[] {
  return findLeaves(value, isFile);
}

/** A copy of `value` with the leaves that pass `test` replaced, one at a time and each distinct leaf once. */
export async function replaceLeaves<T>(
  value: unknown,
  test: (leaf: unknown) => leaf is T,
  replace: (leaf: T) => Promise<unknown>,
): Promise<unknown> {
  const replacements = new Map<unknown, unknown>();
  for (const leaf of new Set(findLeaves(value, test))) replacements.set(leaf, await replace(leaf));
  return mapLeaves(value, (leaf) => (replacements.has(leaf) ? replacements.get(leaf) : leaf));
}
