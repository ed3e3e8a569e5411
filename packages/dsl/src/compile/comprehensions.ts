import { ExpressionSyntaxError } from "../errors.js";
import { buildDict } from "../runtime/dicts.js";
import type { Evaluation } from "../runtime/evaluation.js";
import { iterate } from "../runtime/iteration.js";
import { collect } from "../runtime/lists.js";
import { isTruthy } from "../runtime/truth.js";
import type { Value } from "../runtime/values.js";
import type { Clause, NodeOf, Target } from "../syntax/tree.js";
import type { Closure, CompileNode, Scope } from "./scope.js";

type Bind = (run: Evaluation, value: Value) => void;

interface Loop {
  readonly iterable: Closure;
  readonly bind: Bind;
  readonly conditions: readonly Closure[];
  readonly position: number;
}

export function compileComprehension(
  node: NodeOf<"comprehension">,
  scope: Scope,
  compile: CompileNode,
): Closure {
  if (node.builds === "generator") {
    throw new ExpressionSyntaxError(
      "A generator only works in any, all, sum, min, max, sorted and join; write […] for a list",
      { source: scope.source, position: node.position },
    );
  }
  const items = compileGenerator(node, scope, compile);
  if (node.builds === "list") return (run) => collect(run, items(run));
  return (run) => buildDict(run, items(run) as Iterable<[Value, Value]>);
}

/** The elements of any comprehension, computed only as they are taken. */
export function compileGenerator(
  node: NodeOf<"comprehension">,
  outer: Scope,
  compile: CompileNode,
): Closure<Iterable<Value>> {
  const { totals } = outer;
  const slots = new Map(boundNames(node.clauses).map((name) => [name, totals.slots++]));
  const inner: Scope = { ...outer, locals: new Map([...outer.locals, ...slots]) };

  const nodesBefore = totals.nodes;
  const loops = node.clauses.map(({ target, iterable, conditions, position }, index) => ({
    // As in Python, only the first iterable is outside the comprehension's scope.
    iterable: compile(iterable, index === 0 ? outer : inner),
    bind: compileTarget(target, slots),
    conditions: conditions.map((condition) => compile(condition, inner)),
    position,
  }));
  const element = compile(node.element, inner);
  // Closures do not count their own work. Outside a loop each closure runs once, so the source length bounds the work.
  // Inside a loop, each round is charged one step for every node of the comprehension.
  const stepsPerRound = totals.nodes - nodesBefore;

  function* rounds(run: Evaluation, level: number): Iterable<Value> {
    const { iterable, bind, conditions, position } = loops[level] as Loop;
    const source = iterable(run);
    run.position = position;
    for (const item of iterate(run, source)) {
      run.position = position;
      run.spend(stepsPerRound);
      bind(run, item);
      if (!conditions.every((condition) => isTruthy(run, condition(run)))) continue;
      if (level + 1 < loops.length) {
        yield* rounds(run, level + 1);
      } else {
        const value = element(run);
        run.position = node.position;
        yield value;
      }
    }
  }

  return (run) => {
    run.spend(slots.size);
    for (const slot of slots.values()) run.locals[slot] = undefined;
    return rounds(run, 0);
  };
}

export function boundNames(clauses: readonly Clause[]): string[] {
  const namesIn = (target: Target): string[] =>
    typeof target === "string" ? [target] : target.flatMap(namesIn);
  return clauses.flatMap(({ target }) => namesIn(target));
}

function compileTarget(target: Target, slots: ReadonlyMap<string, number>): Bind {
  if (typeof target === "string") {
    const slot = slots.get(target) as number;
    return (run, value) => {
      run.locals[slot] = value;
    };
  }
  const binds = target.map((part) => compileTarget(part, slots));
  return (run, value) => {
    const items = collect(run, iterate(run, value));
    if (items.length !== binds.length) {
      run.fail("wrong_value", `Expected ${binds.length} values to unpack, not ${items.length}`);
    }
    for (const [index, bind] of binds.entries()) bind(run, items[index] as Value);
  };
}
