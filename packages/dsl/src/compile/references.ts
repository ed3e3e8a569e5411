import type { Node } from "../syntax/tree.js";
import { boundNames } from "./comprehensions.js";

/** A name from the context, followed by the constant string keys that are read straight off it. */
export type Reference = readonly string[];

/** Returns the reference if `node` is only a name followed by constant keys, and `undefined` otherwise. */
export function pathOf(node: Node): Reference | undefined {
  if (node.kind === "name") return [node.name];
  if (node.kind !== "subscript" || node.key.kind !== "literal" || typeof node.key.value !== "string")
    return undefined;
  const parent = pathOf(node.object);
  return parent && [...parent, node.key.value];
}

/** Every use of a name that no comprehension binds, in the order written. */
export function referencesOf(node: Node, bound: ReadonlySet<string> = new Set()): Reference[] {
  const path = pathOf(node);
  if (path) return bound.has(path[0] as string) ? [] : [path];
  if (node.kind !== "comprehension") return childrenOf(node).flatMap((child) => referencesOf(child, bound));

  const inner = new Set([...bound, ...boundNames(node.clauses)]);
  const outermost = node.clauses[0]?.iterable;
  return childrenOf(node).flatMap((child) => referencesOf(child, child === outermost ? bound : inner));
}

function childrenOf(node: Node): Node[] {
  switch (node.kind) {
    case "literal":
    case "name":
      return [];
    case "list":
      return node.items;
    case "dict":
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case "unary":
      return [node.operand];
    case "arithmetic":
    case "comparison":
      return [node.first, ...node.links.map(({ operand }) => operand)];
    case "logical":
      return node.operands;
    case "conditional":
      return [node.whenTrue, node.test, node.whenFalse];
    case "subscript":
      return [node.object, node.key];
    case "slice":
      return [node.object, node.start, node.stop, node.step];
    case "call":
      return [
        ...(node.receiver ? [node.receiver] : []),
        ...node.args,
        ...node.keywords.map(({ value }) => value),
      ];
    case "comprehension":
      return [node.element, ...node.clauses.flatMap(({ iterable, conditions }) => [iterable, ...conditions])];
  }
}
