import { COMPARISONS, type Comparison, equals } from "../runtime/comparison.js";
import type { Value } from "../runtime/values.js";
import type { ComparisonOperator, Link, Node, NodeOf } from "../syntax/tree.js";
import type { Closure, CompileNode, Scope } from "./scope.js";

/** What an operator gives for two numbers, as the left one is below, equal to or above the right one. */
const VERDICTS: Partial<Record<ComparisonOperator, readonly [boolean, boolean, boolean]>> = {
  "==": [false, true, false],
  "!=": [true, false, true],
  "<": [true, false, false],
  "<=": [true, true, false],
  ">": [false, false, true],
  ">=": [false, true, true],
};

export function compileComparison(node: NodeOf<"comparison">, scope: Scope, compile: CompileNode): Closure {
  const first = compile(node.first, scope);
  const links = node.links.map(({ operator, operand, position }) => ({
    holds: chooseComparison(operator, operand),
    operand: compile(operand, scope),
    position,
  }));
  const [only] = node.links;
  if (node.links.length === 1 && only?.operand.kind === "literal") {
    return compareWithConstant(first, only, only.operand.value);
  }
  return (run) => {
    let left = first(run);
    for (const { holds, operand, position } of links) {
      const right = operand(run);
      run.position = position;
      if (!holds(run, left, right)) return false;
      left = right;
    }
    return true;
  };
}

/** The items of a list that is written out are checked and paid for already, so it is searched directly. */
function chooseComparison(operator: ComparisonOperator, right: Node): Comparison {
  if (right.kind !== "list" || (operator !== "in" && operator !== "not in")) return COMPARISONS[operator];
  const wanted = operator === "in";
  return (run, value, items) => (items as Value[]).some((item) => equals(run, item, value)) === wanted;
}

/** The commonest condition. It needs no loop, and between numbers no call either. */
function compareWithConstant(
  operand: Closure,
  { operator, position }: Link<ComparisonOperator>,
  constant: Value,
): Closure {
  const holds = COMPARISONS[operator];
  const verdicts = VERDICTS[operator];
  if (typeof constant !== "number" || !verdicts) {
    return (run) => {
      const value = operand(run);
      run.position = position;
      return holds(run, value, constant);
    };
  }
  const [below, equal, above] = verdicts;
  return (run) => {
    const value = operand(run);
    if (typeof value === "number") return value < constant ? below : value > constant ? above : equal;
    run.position = position;
    return holds(run, value, constant);
  };
}
