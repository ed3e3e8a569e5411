import type { Evaluation } from "../runtime/evaluation.js";
import type { Value } from "../runtime/values.js";

/** Arguments in the order of the parameters, with `undefined` for those left out. */
export type Arguments = readonly (Value | undefined)[];

export interface Signature {
  /** How to call it, for messages. */
  readonly usage: string;
  /** The fewest and the most arguments that can be given by position. */
  readonly arity: readonly [number, number];
  /** The parameters that can be given by name, each with its place in `Arguments`. */
  readonly keywords?: Readonly<Record<string, number>>;
}

/** A function or method over values. A method's `receiver` is the value before the dot; a function's is None. */
export interface ValueBuiltin extends Signature {
  readonly call: (run: Evaluation, args: Arguments, receiver: Value) => Value;
}

/** A builtin that loops over its first argument, which may be a generator. That argument's slot in `args` is empty. */
export interface IterableBuiltin extends Signature {
  /** Whether several arguments stand for a list of them, as in `max(a, b)`. */
  readonly isVariadic?: boolean;
  readonly consume: (run: Evaluation, items: Iterable<Value>, args: Arguments, receiver: Value) => Value;
}

export type Builtin = ValueBuiltin | IterableBuiltin;
