import { ExpressionError, excerpt, UnsafeExpressionError } from "../errors.js";
import type { Builtin } from "../library/builtin.js";
import { FUNCTIONS } from "../library/functions.js";
import { METHODS } from "../library/methods.js";
import { iterate } from "../runtime/iteration.js";
import type { Value } from "../runtime/values.js";
import type { Node, NodeOf } from "../syntax/tree.js";
import { compileGenerator } from "./comprehensions.js";
import type { Closure, CompileNode, Scope } from "./scope.js";

const JAVASCRIPT_EQUIVALENTS = new Map(
  Object.entries({
    includes: '"part in x"',
    toLowerCase: "lower()",
    toUpperCase: "upper()",
    trim: "strip()",
    startsWith: "startswith()",
    endsWith: "endswith()",
    map: "[… for x in items]",
    filter: "[x for x in items if …]",
  }),
);

/** Resolves the callee and checks the shape of its arguments at compile time, so no run-time value is ever called. */
export function compileCall(node: NodeOf<"call">, scope: Scope, compile: CompileNode): Closure {
  const { position } = node;
  const builtin = resolveBuiltin(node, scope);
  const nodes = placeArguments(node, builtin, scope.source);
  const receiver = node.receiver ? compile(node.receiver, scope) : undefined;
  const compileArgument = (argument: Node | undefined) => argument && compile(argument, scope);

  if ("call" in builtin) {
    const { call } = builtin;
    const args = nodes.map(compileArgument);
    return (run) => {
      const self = receiver ? receiver(run) : null;
      const values = args.map((argument) => argument?.(run));
      run.position = position;
      return call(run, values, self);
    };
  }

  const items = compileItems(nodes[0] as Node, scope, compile);
  const args = nodes.with(0, undefined).map(compileArgument);
  return (run) => {
    const self = receiver ? receiver(run) : null;
    const source = items(run);
    const values = args.map((argument) => argument?.(run));
    run.position = position;
    return builtin.consume(run, source, values, self);
  };
}

function compileItems(node: Node, scope: Scope, compile: CompileNode): Closure<Iterable<Value>> {
  if (node.kind === "comprehension" && node.builds === "generator")
    return compileGenerator(node, scope, compile);
  const value = compile(node, scope);
  // The items of a list literal are nodes, which are already checked and counted as work, so `iterate` is not needed.
  if (node.kind === "list") return value as Closure<Value[]>;
  return (run) => iterate(run, value(run));
}

function resolveBuiltin({ name, receiver, position }: NodeOf<"call">, { source, locals }: Scope): Builtin {
  if (!receiver && locals.has(name)) {
    throw new UnsafeExpressionError(`The loop variable ${excerpt(name)} cannot be called`, {
      source,
      position,
    });
  }
  const [kind, builtins] = receiver ? ["method", METHODS] : ["function", FUNCTIONS];
  const builtin = builtins.get(name);
  if (builtin) return builtin;
  const equivalent = JAVASCRIPT_EQUIVALENTS.get(name);
  const hint = equivalent ? `write ${equivalent}` : `the ${kind}s are ${[...builtins.keys()].join(", ")}`;
  throw new UnsafeExpressionError(`The ${kind} ${excerpt(name)} is not allowed; ${hint}`, {
    source,
    position,
  });
}

/** Puts the arguments, given by position or by name, in the order of the parameters. */
function placeArguments(node: NodeOf<"call">, builtin: Builtin, source: string): (Node | undefined)[] {
  const { args, keywords, position } = node;
  if ("isVariadic" in builtin && args.length > 1 && keywords.length === 0) {
    return [{ kind: "list", items: args, position }];
  }
  const wrong = (reason: string, at: number): ExpressionError =>
    new ExpressionError("wrong_arguments", `${reason}; write ${builtin.usage}`, { source, position: at });

  const [fewest, most] = builtin.arity;
  if (args.length < fewest) throw wrong("Too few arguments", position);
  if (args.length > most) throw wrong("Too many arguments", position);

  const places = new Map(Object.entries(builtin.keywords ?? {}));
  const placed: (Node | undefined)[] = [...args];
  for (const keyword of keywords) {
    const place = places.get(keyword.name);
    if (place === undefined)
      throw wrong(`There is no argument named ${excerpt(keyword.name)}`, keyword.position);
    if (placed[place]) throw wrong(`The argument ${excerpt(keyword.name)} is given twice`, keyword.position);
    placed[place] = keyword.value;
  }
  return Array.from(placed);
}
