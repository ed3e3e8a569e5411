import type { Evaluation } from "./evaluation.js";

/**
 * A JSON value, checked one level deep. What a list or dict holds stays `unknown` until it is read through
 * `lists.ts` or `dicts.ts`, so data is never copied and only the part that is used is checked.
 */
export type Value = null | boolean | number | string | List | Dict;
export type List = readonly unknown[];
export type Dict = { readonly [key: string]: unknown };

export function isList(value: unknown): value is List {
  return Array.isArray(value);
}

export function isDict(value: Value): value is Dict {
  return typeof value === "object" && value !== null && !isList(value);
}

/** Python counts `True` and `False` as the numbers 1 and 0. */
export function isNumeric(value: Value): value is number | boolean {
  return typeof value === "number" || typeof value === "boolean";
}

/**
 * Returns a property's value if it is JSON data, and fails otherwise. Taking a descriptor means that no getter runs.
 */
export function checkedValue(run: Evaluation, property: PropertyDescriptor | undefined): Value {
  const value: unknown = property?.value;
  return isValue(value) ? value : failNotJson(run, property);
}

function isValue(value: unknown): value is Value {
  if (typeof value === "object") return value === null || isList(value) || isPlainObject(value);
  if (typeof value === "number") return Number.isFinite(value);
  return typeof value === "string" || typeof value === "boolean";
}

/** The kind of a value, for messages. */
export function describe(value: Value): string {
  if (value === null) return "None";
  if (typeof value === "object") return isList(value) ? "a list" : "a dict";
  return typeof value === "boolean" ? "a bool" : `a ${typeof value}`;
}

export function expectString(run: Evaluation, value: Value, role: string): string {
  if (typeof value === "string") return value;
  return run.fail("wrong_type", `${role} must be a string, not ${describe(value)}`);
}

export function expectNumber(run: Evaluation, value: Value, role: string): number {
  if (isNumeric(value)) return Number(value);
  return run.fail("wrong_type", `${role} must be a number, not ${describe(value)}`);
}

export function expectInteger(run: Evaluation, value: Value, role: string): number {
  const number = expectNumber(run, value, role);
  if (Number.isSafeInteger(number)) return number;
  return run.fail("wrong_type", `${role} must be a whole number below 2**53, not ${number}`);
}

function isPlainObject(value: object): value is Dict {
  const prototype: unknown = Object.getPrototypeOf(value);
  // The last test lets in objects from another realm, which has its own Object.prototype.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function failNotJson(run: Evaluation, property: PropertyDescriptor | undefined): never {
  return run.fail("not_json", `Found ${describeNonJson(property)}, which is not JSON data`);
}

function describeNonJson(property: PropertyDescriptor | undefined): string {
  if (property?.get) return "a getter";
  const value: unknown = property?.value;
  if (value === undefined || typeof value === "number") return String(value);
  return typeof value === "object" ? "an instance of a class" : `a ${typeof value}`;
}
