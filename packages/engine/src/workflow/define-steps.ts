import {
  assertOptions,
  compact,
  DefinitionError,
  didYouMean,
  mapLeaves,
  toJsonSchema,
} from "@replicate-agent/core";
import { declarationOf, type StepDeclaration, type StepLike } from "./declaration.js";
import { compileExpression, compileMapping, compileTemplate } from "./expressions.js";
import { type Action, type CallSpec, type Condition, chainOf, type Edge, type Step } from "./graph.js";
import { ACTION_RULES, EDGE_RULES, LOOP_RULES, ROUTE_RULES, STEP_RULES } from "./options.js";
import { at, describeSite, edgeSite, type Site, stepSite } from "./source-location.js";
import { StepIds } from "./step-ids.js";

const KINDS = Object.keys(ACTION_RULES) as Action["kind"][];
const FALLBACK_KINDS = ["agent", "tool", "workflow", "route", "value"];
const DEFAULT_ROUNDS = 3;

/** Checks steps' options and the syntax of their expressions. Names are resolved later, by the check. */
export function defineSteps(steps: readonly StepLike[], ids: StepIds = new StepIds()): Step[] {
  ids.reserve(steps);
  return steps.map((step) => defineStep(declarationOf(step), ids));
}

export function defineEdge(edge: Edge): Edge {
  assertOptions(describeSite(edgeSite(edge)), edge, EDGE_RULES);
  assertCondition(edgeSite(edge), "condition", edge.condition);
  return compact(edge);
}

function defineStep(declaration: StepDeclaration, ids: StepIds): Step {
  const { condition, transform, fallback, role, streaming, origin } = declaration;
  const kind = kindOf(
    declaration,
    { label: declaration.id ? `step "${declaration.id}"` : "a step", origin },
    KINDS,
  );
  const id = declaration.id ?? ids.next(targetName(declaration, kind));
  const site = stepSite({ id, origin });
  assertRules(site, declaration, kind, STEP_RULES);
  assertCondition(site, "condition", condition);
  const step = {
    id,
    ...defineCall(declaration, kind, site, "", ids),
    condition,
    transform,
    role,
    streaming,
    origin,
  };
  if (fallback === undefined) return compact(step);
  const own = declarationOf(fallback);
  const fallbackSite = { label: `fallback of step "${id}"`, origin };
  const fallbackKind = kindOf(own, fallbackSite, FALLBACK_KINDS);
  assertRules(fallbackSite, own, fallbackKind, {});
  return compact({ ...step, fallback: defineCall(own, fallbackKind, site, "fallback.", ids) });
}

function kindOf(declaration: StepDeclaration, site: Site, allowed: readonly string[]): Action["kind"] {
  const kinds = KINDS.filter((kind) => declaration[kind] !== undefined);
  const [kind] = kinds;
  if (kind && kinds.length === 1 && allowed.includes(kind)) return kind;
  const found = kinds.length > 0 ? `, but has ${kinds.join(" and ")}` : "";
  const hint =
    kinds.length === 0
      ? Object.keys(declaration)
          .map((key) => didYouMean(key, allowed))
          .find(Boolean)
      : "";
  throw new DefinitionError(
    `${describeSite(site)} needs exactly one of ${allowed.join(", ")}${found}.${hint ?? ""}`,
    {
      code: "invalid_option",
    },
  );
}

/** An option that belongs to another kind of step is refused as such, since here it would do nothing. */
function assertRules(site: Site, declaration: StepDeclaration, kind: Action["kind"], more: object): void {
  const known = { ...ACTION_RULES[kind], ...more };
  const given = compact(declaration);
  const misplaced = Object.keys(given).find(
    (key) => !(key in known) && KINDS.some((other) => key in ACTION_RULES[other]),
  );
  if (misplaced === undefined) {
    assertOptions(describeSite(site), given, known);
    return;
  }
  const written = site.origin
    ? misplaced.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
    : misplaced;
  throw new DefinitionError(
    `${describeSite(site, written)}: ${written} does nothing on a step of the kind "${kind}".`,
    {
      code: "invalid_option",
    },
  );
}

function targetName({ agent, tool, workflow }: StepDeclaration, kind: string): string {
  const target = agent ?? tool ?? workflow ?? kind;
  if (typeof target !== "object") return typeof target === "string" ? target : kind;
  return String(target && ("safeName" in target ? target.safeName : target.name));
}

function defineCall(
  declaration: StepDeclaration,
  kind: Action["kind"],
  site: Site,
  prefix: string,
  ids: StepIds,
): CallSpec {
  const {
    inputMap,
    with: constants,
    outputSchema,
    allowEmpty,
    retries,
    retryDelay,
    timeout,
    estimatedCost,
    cache,
  } = declaration;
  compileMapping(declaration, site, prefix);
  return compact({
    action: compact(defineAction(declaration, kind, site, ids)),
    // Copies, so that what the caller does with its objects afterwards changes no run.
    inputMap: inputMap && { ...inputMap },
    with: mapLeaves(constants, (leaf) => leaf) as CallSpec["with"],
    outputSchema: outputSchema && toJsonSchema(outputSchema, `${describeSite(site)}: outputSchema`),
    allowEmpty,
    retries,
    retryDelay,
    timeout,
    estimatedCost,
    cache,
  });
}

function defineAction(declaration: StepDeclaration, kind: Action["kind"], site: Site, ids: StepIds): Action {
  const {
    agent = "",
    tool = "",
    workflow = "",
    value = "",
    approval = "",
    foreach = "",
    choose,
  } = declaration;
  const group = {
    errorPolicy: declaration.errorPolicy ?? "fail_fast",
    maxConcurrency: declaration.maxConcurrency,
  };
  const inner = (steps: readonly StepLike[] | undefined): Step[] => {
    if (steps) return steps.map((step) => defineStep(declarationOf(step), ids));
    throw new DefinitionError(`${describeSite(site)}: a ${kind} needs steps.`, { code: "invalid_option" });
  };
  const expression = (part: string, source: string): string => {
    at(site, part, () => compileExpression(source));
    return source;
  };
  switch (kind) {
    case "agent":
      return { kind, agent };
    case "tool":
      return { kind, tool };
    case "workflow":
      return { kind, workflow };
    case "route": {
      const route = { tags: [], ...declaration.route };
      assertOptions(`${describeSite(site, kind)}, route`, route, ROUTE_RULES);
      return { kind, tags: route.tags, optimize: route.optimize ?? "balanced" };
    }
    case "value":
      return { kind, value: expression(kind, value) };
    case "approval":
      at(site, kind, () => compileTemplate(approval));
      return {
        kind,
        message: approval,
        choose: choose === undefined ? undefined : expression("choose", choose),
      };
    case "parallel":
      return { kind, body: { shape: "dag", steps: inner(declaration.parallel), edges: [] }, ...group };
    case "foreach":
      return { kind, items: expression(kind, foreach), body: chainOf(inner(declaration.steps)), ...group };
    case "loop": {
      const { steps, until, maxIterations = DEFAULT_ROUNDS, best } = declaration.loop ?? {};
      assertOptions(`${describeSite(site, kind)}, loop`, declaration.loop ?? {}, LOOP_RULES);
      assertCondition(site, "loop.until", until);
      const score = best === undefined ? undefined : expression("loop.best", best);
      return { kind, body: chainOf(inner(steps)), until, maxIterations, best: score };
    }
  }
}

function assertCondition(site: Site, part: string, condition: Condition | undefined): void {
  if (typeof condition === "string") at(site, part, () => compileExpression(condition));
}
