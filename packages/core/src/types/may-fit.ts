import type { FileValue } from "../file-value.js";

// These types ask whether a value may pass a schema, which is a weaker test than whether it is assignable. A `string`
// may be one of an enum's choices, so only a value that is sure to be refused gives `false`.

/** Turns the results for the members of a union into one, which is true if any is. */
export type Some<Results> = true extends Results ? true : false;

export type RequiredKey<T> = keyof {
  [Key in keyof T as Record<never, never> extends Pick<T, Key> ? never : Key]: 0;
};

/** The members of `T` that are JSON objects. */
export type ObjectsIn<T> = Exclude<Extract<T, object>, readonly unknown[] | FileValue>;

/** Whether a text's type is anything but a literal. */
export type IsAnyText<Text extends string> = Record<never, never> extends Record<Text, 0> ? true : false;

/** Recursive types have no end, so anything nested deeper than this is taken to fit. */
type MaxDepth = 5;

/**
 * Whether some value of the type `Value` passes a schema whose input has the type `Wanted`.
 *
 * @typeParam Converts Whether the value is converted first, as an input is and an answer is not.
 */
export type MayFit<Value, Wanted, Converts extends boolean, Depth extends 0[] = []> = unknown extends Wanted
  ? true
  : unknown extends Value
    ? true
    : [Value] extends [never]
      ? true
      : Depth["length"] extends MaxDepth
        ? true
        : Some<
            | MemberMayFit<Value, Wanted, Converts, [...Depth, 0]>
            | (Converts extends true ? MayConvert<Value, Wanted> : false)
          >;

type MemberMayFit<Value, Wanted, Converts extends boolean, Depth extends 0[]> = Value extends FileValue
  ? // A file input has the type of its URL.
    Some<Wanted extends string ? true : false> | ObjectMayFit<Value, ObjectsIn<Wanted>, Converts, Depth>
  : Value extends string | number | boolean | null | undefined
    ? [Value & Exclude<Wanted, object>] extends [never]
      ? false
      : true
    : Value extends readonly (infer Item)[]
      ? Wanted extends readonly (infer WantedItem)[]
        ? MayFit<Item, WantedItem, Converts, Depth>
        : false
      : ObjectMayFit<Value, ObjectsIn<Wanted>, Converts, Depth>;

type ObjectMayFit<Value, Wanted, Converts extends boolean, Depth extends 0[]> = Wanted extends unknown
  ? [UnfitKey<Value, Wanted, Converts, Depth>] extends [never]
    ? true
    : false
  : never;

/** The keys of `Wanted` that an object is sure to lack, or to have with a value that does not fit. */
export type UnfitKey<Value, Wanted, Converts extends boolean, Depth extends 0[] = []> = keyof {
  [Key in keyof Wanted as Key extends keyof Value
    ? MayFit<Value[Key], Wanted[Key] | Unset<Wanted[Key], Converts>, Converts, Depth> extends true
      ? never
      : Key
    : Key & RequiredKey<Wanted>]: 0;
};

/** An input that is `null` or blank counts as left out. */
type Unset<Wanted, Converts> = Converts extends true ? (undefined extends Wanted ? null | "" : never) : never;

/** The engine's conversions of an input: between text and numbers or flags, and between a file and a list of one. */
type MayConvert<Value, Wanted> = Wanted extends number
  ? MaySpell<Value, `${number}`>
  : Wanted extends boolean
    ? MaySpell<Value, `${string}${Wanted}${string}`>
    : Wanted extends string
      ? Value extends number
        ? Wanted extends `${Value}`
          ? true
          : false
        : Value extends readonly FileValue[]
          ? true
          : false
      : string[] extends Wanted
        ? Value extends string | FileValue
          ? true
          : false
        : false;

type MaySpell<Value, Spelling> = Value extends string
  ? Lowercase<Value> extends Spelling
    ? true
    : IsAnyText<Value>
  : false;
