import { ExpressionError, excerpt } from "../errors.js";
import { ARITHMETIC } from "../runtime/arithmetic.js";
import { buildDict, readKey } from "../runtime/dicts.js";
import { slice, subscript } from "../runtime/subscripts.js";
import { isTruthy } from "../runtime/truth.js";
import { expectNumber, isDict } from "../runtime/values.js";
import type { Node, NodeOf } from "../syntax/tree.js";
import { compileCall } from "./calls.js";
import { compileComparison } from "./comparisons.js";
import { compileComprehension } from "./comprehensions.js";
import type { Closure, Scope } from "./scope.js";

/** Turns a tree into nested closures, so that all dispatch on the kind of node happens once. */
export function compileNode(node: Node, scope: Scope): Closure {
  scope.totals.nodes++;
  switch (node.kind) {
    case "literal": {
      const { value } = node;
      return () => value;
    }
    case "name":
      return compileName(node, scope);
    case "list": {
      const items = node.items.map((item) => compileNode(item, scope));
      return (run) => items.map((item) => item(run));
    }
    case "dict":
      return compileDict(node, scope);
    case "unary":
      return compileUnary(node, scope);
    case "arithmetic":
      return compileArithmetic(node, scope);
    case "comparison":
      return compileComparison(node, scope, compileNode);
    case "logical":
      return compileLogical(node, scope);
    case "conditional": {
      const test = compileNode(node.test, scope);
      const whenTrue = compileNode(node.whenTrue, scope);
      const whenFalse = compileNode(node.whenFalse, scope);
      return (run) => (isTruthy(run, test(run)) ? whenTrue(run) : whenFalse(run));
    }
    case "subscript":
      return compileSubscript(node, scope);
    case "slice":
      return compileSlice(node, scope);
    case "call":
      return compileCall(node, scope, compileNode);
    case "comprehension":
      return compileComprehension(node, scope, compileNode);
  }
}

function compileName({ name, position }: NodeOf<"name">, scope: Scope): Closure {
  const slot = scope.locals.get(name);
  if (slot !== undefined) {
    return (run) => {
      const value = run.locals[slot];
      if (value !== undefined) return value;
      run.position = position;
      return run.fail("wrong_value", `${excerpt(name)} is used before its "for" gives it a value`);
    };
  }
  const hint = name === "undefined" || name === "none" ? "; write None" : "";
  return (run) => {
    run.position = position;
    const value = readKey(run, run.context, name);
    if (value !== undefined) return value;
    throw new ExpressionError("unknown_name", `Unknown name ${excerpt(name)}${hint}`, run, {
      identifier: name,
    });
  };
}

function compileDict({ entries, position }: NodeOf<"dict">, scope: Scope): Closure {
  const closures = entries.map(
    ({ key, value }) => [compileNode(key, scope), compileNode(value, scope)] as const,
  );
  return (run) => {
    const pairs = closures.map(([key, value]) => [key(run), value(run)] as const);
    run.position = position;
    return buildDict(run, pairs);
  };
}

function compileUnary(node: NodeOf<"unary">, scope: Scope): Closure {
  const { operator, position } = node;
  const operand = compileNode(node.operand, scope);
  if (operator === "not") return (run) => !isTruthy(run, operand(run));
  const role = `The value after ${operator}`;
  return (run) => {
    const value = operand(run);
    run.position = position;
    const number = expectNumber(run, value, role);
    return operator === "-" ? 0 - number : number;
  };
}

function compileArithmetic(node: NodeOf<"arithmetic">, scope: Scope): Closure {
  const first = compileNode(node.first, scope);
  const links = node.links.map(({ operator, operand, position }) => ({
    apply: ARITHMETIC[operator],
    operand: compileNode(operand, scope),
    position,
  }));
  return (run) => {
    let result = first(run);
    for (const { apply, operand, position } of links) {
      const right = operand(run);
      run.position = position;
      result = apply(run, result, right);
    }
    return result;
  };
}

/** `and` and `or` are associative, so a chain is split in halves and even a long one stays shallow. */
function compileLogical(node: NodeOf<"logical">, scope: Scope): Closure {
  const compileHalf = (operands: Node[]): Closure =>
    compileNode(operands.length === 1 ? (operands[0] as Node) : { ...node, operands }, scope);
  const middle = node.operands.length >> 1;
  const left = compileHalf(node.operands.slice(0, middle));
  const right = compileHalf(node.operands.slice(middle));
  const stopsAt = node.operator === "or";
  return (run) => {
    const value = left(run);
    return isTruthy(run, value) === stopsAt ? value : right(run);
  };
}

function compileSubscript(node: NodeOf<"subscript">, scope: Scope): Closure {
  const { position } = node;
  const object = compileNode(node.object, scope);
  if (node.key.kind === "literal" && typeof node.key.value === "string") {
    const name = node.key.value;
    // A constant key is part of this node. Unlike a computed key, it adds nothing to the work counted for `maxWork`.
    return (run) => {
      const container = object(run);
      run.position = position;
      const value = isDict(container) ? readKey(run, container, name) : undefined;
      return value === undefined ? subscript(run, container, name) : value;
    };
  }
  const key = compileNode(node.key, scope);
  return (run) => {
    const container = object(run);
    const wanted = key(run);
    run.position = position;
    return subscript(run, container, wanted);
  };
}

function compileSlice(node: NodeOf<"slice">, scope: Scope): Closure {
  const object = compileNode(node.object, scope);
  const start = compileNode(node.start, scope);
  const stop = compileNode(node.stop, scope);
  const step = compileNode(node.step, scope);
  return (run) => {
    const operands = [object(run), start(run), stop(run), step(run)] as const;
    run.position = node.position;
    return slice(run, ...operands);
  };
}
