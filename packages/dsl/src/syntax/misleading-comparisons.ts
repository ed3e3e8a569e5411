import { ExpressionSyntaxError } from "../errors.js";
import type { ComparisonOperator, Link, Node } from "./tree.js";

/** Refuses comparisons whose answer in Python rests on something that JSON values lack: identity, or being a set. */
export function refuseMisleadingComparisons(
  first: Node,
  links: Link<ComparisonOperator>[],
  source: string,
): void {
  let left = first;
  for (const { operator, operand: right, position } of links) {
    if (operator.startsWith("is") && !isSingleton(left) && !isSingleton(right)) {
      throw new ExpressionSyntaxError('"is" only works with None, True and False; write "==" or "!="', {
        source,
        position,
      });
    }
    if (isDictView(left) && isDictView(right)) {
      throw new ExpressionSyntaxError(
        "keys() and items() are lists, not sets; compare them with sorted() around each",
        { source, position },
      );
    }
    left = right;
  }
}

function isSingleton(node: Node): boolean {
  return node.kind === "literal" && (node.value === null || typeof node.value === "boolean");
}

function isDictView(node: Node): boolean {
  return (
    node.kind === "call" && node.receiver !== undefined && (node.name === "keys" || node.name === "items")
  );
}
