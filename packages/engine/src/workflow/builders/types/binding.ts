import type { FileValue } from "@replicate-agent/core";
import type { MayFit, ObjectsIn, RequiredKey, Some, UnfitKey } from "@replicate-agent/core/internal";

// These types follow the rules of `compiler/inputs/bind-previous.ts`. Where the types of a value and a schema cannot
// settle what those rules would do, the answer is `true`.

/**
 * Whether a step may take a value. `Input` is the type that the step's schema takes, or one of two wrappers:
 * `~declared` holds a workflow's own schema, and `~members` holds the inputs of a group's members.
 */
export type MayTake<Input, Value> = unknown extends Input
  ? true
  : unknown extends Value
    ? true
    : [Input] extends [{ "~declared": infer Declared }]
      ? MayTake<Declared, Value>
      : [Input] extends [{ "~members": infer Members extends readonly unknown[] }]
        ? false extends { [Index in keyof Members]: MayTake<Members[Index], Value> }[number]
          ? false
          : true
        : [ObjectsIn<Input>] extends [never]
          ? MayFit<Value, Input, true>
          : true extends IsUnion<Input> | HasAnyKey<Input>
            ? true
            : Some<MayBind<Value, Input>>;

/** The inputs that a step is sure to lack or to refuse, if it is given this object. */
export type UnfitInput<Input, Value> = [Input] extends [{ "~declared": infer Declared }]
  ? UnfitInput<Declared, Value>
  : [Input] extends [{ "~members": infer Members extends readonly unknown[] }]
    ? {
        [Index in keyof Members]: MayTake<Members[Index], Value> extends true
          ? never
          : UnfitInput<Members[Index], Value>;
      }[number]
    : [Input] extends [ObjectsIn<Input>]
      ? UnfitKey<[Value] extends [ObjectsIn<Value>] ? Value : unknown, Input, true>
      : never;

type MayBind<Value, Inputs, Depth extends 0[] = []> = unknown extends Value
  ? true
  : Value extends ObjectsIn<Value>
    ? MayBindObject<Value, Inputs, Depth>
    : // A step whose inputs are all preset goes ahead without the value.
      [RequiredKey<Inputs>] extends [never]
      ? true
      : Value extends readonly (infer Item)[]
        ? MayBindParts<
            unknown extends Item ? Part : Item extends string ? string : Extract<Item, FileValue>,
            Inputs
          >
        : MayBindParts<Extract<Value, Part>, Inputs>;

type Part = string | FileValue;

/** Texts go to one input and files to another, so together they can fill at most two. */
type MayBindParts<Parts, Inputs, Needed extends keyof Inputs = RequiredKey<Inputs> & keyof Inputs> = [
  Parts,
] extends [never]
  ? false
  : false extends (Needed extends unknown ? TakesPart<Parts, Needed, Inputs[Needed]> : never)
    ? false
    : Part extends Parts
      ? true
      : IsUnion<Needed> extends true
        ? false
        : true;

/** Text is converted to a number or a flag only at an input that is chosen by its name. */
type TakesPart<Parts, Name, Wanted> = Name extends "prompt" | "text"
  ? MayFit<Parts, Wanted, true>
  : MayFit<Parts, Exclude<Wanted, number | boolean>, true>;

type MayBindObject<Value, Inputs, Depth extends 0[]> = [keyof Value] extends [never]
  ? MayFit<Value, Inputs, true>
  : HasAnyKey<Value> extends true
    ? true
    :
        | MayFit<Value, Inputs, true>
        | (IsGroupValue<Value> extends true ? MayBindMembers<Value[keyof Value], Inputs> : false)
        | MayBindOnlyKey<Value, Inputs, Exclude<keyof Value, keyof Inputs>, Depth>;

/** A group gives the text of each member that is not a file. */
type MayBindMembers<Member, Inputs> = MayBind<
  (unknown extends Member
    ? Part
    : Member extends FileValue | readonly FileValue[]
      ? FileValue
      : Member extends null
        ? never
        : string)[],
  Inputs
>;

/** If an object has only one key, and that is no input, the key's value is bound in place of the object. */
type MayBindOnlyKey<Value, Inputs, Key extends keyof Value, Depth extends 0[]> = Key extends unknown
  ? [Exclude<DefinedKey<Value>, Key>] extends [never]
    ? Depth["length"] extends 3
      ? true
      : MayBind<Value[Key], Inputs, [...Depth, 0]>
    : false
  : never;

type DefinedKey<Value> = keyof {
  [Key in RequiredKey<Value> & keyof Value as undefined extends Value[Key] ? never : Key]: 0;
};

/** Only a group's value has keys that follow a pattern, which are those of its numbered ids. */
type IsGroupValue<Value, Key = keyof Value> = Some<
  Key extends string ? (Record<never, never> extends Record<Key, 0> ? true : false) : false
>;

type HasAnyKey<T> = string extends keyof T ? true : false;

export type IsUnion<T, Whole = T> = T extends unknown ? ([Whole] extends [T] ? false : true) : never;
