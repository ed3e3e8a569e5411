import { InputError } from "../errors.js";

/**
 * Normalises a column name, so that `Product name`, `product_name` and `PRODUCT-NAME` are equal. Stored row identities
 * are hashes of these names, so the result for a given name must never change.
 */
export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replaceAll(/[\s_-]+/g, "_");
}

export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || cell === "";
}

/** Creates the error for a problem in the rows file `name`, at `line` if the problem has one. */
export function badRows(name: string, problem: string, line?: number): InputError {
  return new InputError(`${name}${line === undefined ? "" : `:${line}`}: ${problem}`, { code: "bad_rows" });
}
