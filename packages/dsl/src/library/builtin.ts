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

/** One whose first argument is looped over, and so may be a generator. Its place in `args` is left empty. */
export interface Consumer extends Signature {
  /** Whether several arguments stand for a list of them, as in `max(a, b)`. */
  readonly gathers?: boolean;
  readonly consume: (run: Evaluation, items: Iterable<Value>, args: Arguments, receiver: Value) => Value;
}

export type Builtin = ValueBuiltin | Consumer;
