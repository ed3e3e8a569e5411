import type { Untyped } from "../agents/metadata.js";
import type { FileValue } from "../file-value.js";
import type { Json } from "../json.js";
import type { OrUntyped } from "./typed.js";

/**
 * What later steps see of a value that a function returns. The engine keeps only JSON and files, so `undefined` becomes
 * `null`, a `Date` becomes text, and a key whose value is `undefined` is left out.
 */
export type Stored<T> = OrUntyped<StoredValue<Awaited<T>>>;

type StoredValue<T> = unknown extends T
  ? Untyped
  : T extends Json | FileValue
    ? T
    : T extends void
      ? null
      : T extends { toJSON(): infer Written }
        ? StoredValue<Written>
        : T extends readonly (infer Item)[]
          ? number extends T["length"]
            ? StoredValue<Item>[]
            : { [Index in keyof T]: StoredValue<T[Index]> }
          : [keyof T] extends [never]
            ? Untyped
            : { [Key in keyof T]: StoredProperty<T[Key]> };

type StoredProperty<T> = T extends undefined ? T : StoredValue<T>;
