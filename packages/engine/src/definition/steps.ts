import {
  assertOptions,
  compact,
  DefinitionError,
  isModelReference,
  isPlainObject,
  type OptionRule,
  rules,
  type Schema,
  toJsonSchema,
} from "@replicate-agent/core";
import { compileExpression, compileMapping } from "../dataflow/compile.js";
import { at, describeSite, type Site } from "./site.js";
import type { CallSpec, Condition, Edge, Step } from "./workflow.js";

export interface CallOptions extends Omit<CallSpec, "agent" | "outputSchema"> {
  readonly outputSchema?: Schema;
}

export interface StepOptions
  extends CallOptions,
    Pick<Step, "condition" | "transform" | "role" | "streaming" | "origin"> {
  /** Defaults to the target's name. */
  readonly id?: string;
  /** Tried when the step has failed. Without a mapping of its own, it gets the step's. */
  readonly fallback?: string | (CallOptions & { readonly agent: string });
}

const ID = /^[A-Za-z0-9_-][A-Za-z0-9_.-]*$/;

const nameOrFunction: OptionRule = [
  "a string or a function",
  (value) => typeof value === "string" || typeof value === "function",
];

const CALL_OPTIONS: Record<keyof CallOptions, OptionRule> = {
  inputMap: [
    "an object of expressions, each a string",
    (map) => isPlainObject(map) && Object.values(map).every((source) => typeof source === "string"),
  ],
  with: rules.object,
  outputSchema: rules.any,
  retries: rules.count,
  retryDelay: rules.delay,
  timeout: rules.timeout,
  estimatedCost: rules.amount,
  cache: rules.flag,
};

const STEP_OPTIONS: Record<keyof StepOptions, OptionRule> = {
  ...CALL_OPTIONS,
  id: [`made of letters, digits, "_", "-" and "."`, (id) => typeof id === "string" && ID.test(id)],
  condition: nameOrFunction,
  transform: nameOrFunction,
  fallback: [
    "an agent, a model or a step",
    (value) => typeof value === "string" || (isPlainObject(value) && typeof value.agent === "string"),
  ],
  role: rules.text,
  streaming: rules.flag,
  origin: rules.object,
};

const EDGE_OPTIONS: Record<keyof Edge, OptionRule> = {
  from: rules.text,
  to: rules.text,
  condition: nameOrFunction,
  transform: nameOrFunction,
  origin: rules.object,
};

export function stepSite({ id, origin }: Pick<Step, "id" | "origin">): Site {
  return { label: `step "${id}"`, origin };
}

export function edgeSite({ from, to, origin }: Edge): Site {
  return { label: `edge from "${from}" to "${to}"`, origin };
}

/** Checks a step's options and the syntax of its expressions. Names are resolved later, by the check. */
export function defineStep(id: string, agent: string, options: StepOptions): Step {
  const site = stepSite({ id, origin: options.origin });
  assertOptions(describeSite(site, "id"), { ...options, id }, STEP_OPTIONS);
  assertCondition(site, options.condition);
  const { fallback, ...rest } = options;
  const step = { ...defineCall(site, "", { ...rest, agent }), id };
  if (fallback === undefined) return step;
  const own = typeof fallback === "string" ? { agent: fallback } : fallback;
  assertOptions(`${describeSite(site, "fallback")}, fallback`, own, { ...CALL_OPTIONS, agent: rules.text });
  return { ...step, fallback: defineCall(site, "fallback.", own) };
}

export function defineEdge(edge: Edge): Edge {
  assertOptions(describeSite(edgeSite(edge)), edge, EDGE_OPTIONS);
  assertCondition(edgeSite(edge), edge.condition);
  return compact(edge);
}

/** Gives each step of a sequence its id: the one it asks for, else its target's name, numbered if that is taken. */
export function defineSteps(entries: readonly (readonly [agent: string, options: StepOptions])[]): Step[] {
  const taken = new Set<string>();
  for (const [, { id, origin }] of entries) {
    if (id === undefined) continue;
    if (taken.has(id)) throw duplicateStep({ id, origin });
    taken.add(id);
  }
  const uses = new Map<string, number>();
  const freeId = (base: string): string => {
    let count = uses.get(base) ?? 1;
    const numbered = (): string => (count === 1 ? base : `${base}_${count}`);
    while (taken.has(numbered())) count += 1;
    uses.set(base, count);
    taken.add(numbered());
    return numbered();
  };
  return entries.map(([agent, options]) =>
    defineStep(options.id ?? freeId(defaultId(agent)), agent, options),
  );
}

export function defaultId(target: string): string {
  if (!isModelReference(target)) return target.replaceAll(/[^A-Za-z0-9_.-]|^\.|^$/g, "_");
  const name = target.split(":")[0]?.split("/").at(-1);
  return name ? name.replaceAll(/[^A-Za-z0-9]/g, "_") : "model";
}

export function duplicateStep(step: Pick<Step, "id" | "origin">): DefinitionError {
  return new DefinitionError(`${describeSite(stepSite(step), "id")}: another step has this id.`, {
    code: "duplicate_step",
  });
}

function defineCall<T extends CallOptions & { agent: string }>(site: Site, prefix: string, call: T) {
  const { outputSchema, ...rest } = call;
  compileMapping(call, site, prefix);
  const label = `${describeSite(site)}: outputSchema`;
  return compact({ ...rest, outputSchema: outputSchema && toJsonSchema(outputSchema, label) });
}

function assertCondition(site: Site, condition: Condition | undefined): void {
  if (typeof condition === "string") at(site, "condition", () => compileExpression(condition));
}
