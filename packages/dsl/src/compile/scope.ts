import type { Evaluation } from "../runtime/evaluation.js";
import type { Value } from "../runtime/values.js";
import type { Node } from "../syntax/tree.js";

/** What a node compiles to. */
export type Closure<Result = Value> = (run: Evaluation) => Result;

/** What is known at one place in the tree while it is compiled. */
export interface Scope {
  readonly source: string;
  /** The comprehension variables visible here, each with its slot in `Evaluation.locals`. */
  readonly locals: ReadonlyMap<string, number>;
  /** Running totals for the whole expression. */
  readonly totals: { nodes: number; slots: number };
}

/** Handed to the modules that `closures.ts` delegates to, so that imports point one way. */
export type CompileNode = (node: Node, scope: Scope) => Closure;
