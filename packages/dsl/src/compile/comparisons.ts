import { COMPARISONS, type Comparison, equals } from "../runtime/comparison.js";
import type { Value } from "../runtime/values.js";
import type { ComparisonOperator, Node, NodeOf } from "../syntax/tree.js";
import type { Closure, CompileNode, Scope } from "./scope.js";

export function compileComparison(node: NodeOf<"comparison">, scope: Scope, compile: CompileNode): Closure {
  const first = compile(node.first, scope);
  const links = node.links.map(({ operator, operand, position }) => ({
    holds: chooseComparison(operator, operand),
    operand: compile(operand, scope),
    position,
  }));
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

/** The items of a list literal are already checked and counted as work, so `in` does not count them a second time. */
function chooseComparison(operator: ComparisonOperator, right: Node): Comparison {
  if (right.kind !== "list" || (operator !== "in" && operator !== "not in")) return COMPARISONS[operator];
  const wanted = operator === "in";
  return (run, value, items) => (items as Value[]).some((item) => equals(run, item, value)) === wanted;
}
