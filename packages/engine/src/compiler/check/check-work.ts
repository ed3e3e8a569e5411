import { DefinitionError, isFile, isRecord, messageOf } from "@replicate-agent/core";
import { listFrom } from "../../execution/kinds/groups.js";
import { isText } from "../../values/text.js";
import { type Flow, readOnlyInput, type Scope, type StepView, startScope } from "../expression-scope.js";
import { type Construct, isConstruct, keyedById, type PlannedStep, type Work, type WorkOf } from "../plan.js";
import type { Target } from "../target.js";
import { pastGuard } from "./check-conditions.js";
import { checkTarget } from "./check-target.js";
import { atMost, attempt, type Forecast, forecastOf, observerOf, type Walk } from "./context.js";
import { Findings } from "./findings.js";
import { preview } from "./preview.js";
import { ANYTHING, either, isOpaque, isPending, SOME_TEXT, sampleOf, sampleOutput } from "./samples.js";

/** Checks what a step or its fallback does. Gives nothing for an agent that could never answer. */
export function checkWork(walk: Walk, path: string, work: Work, scope: Scope): Forecast | undefined {
  const { target } = work;
  if (work.kind === "route") return made(checkRoute(walk, work, scope));
  if (work.kind === "call") {
    checkTarget(target, scope, walk);
    return target.unavailable ? undefined : made(sampleOutput(target));
  }
  const forecast = checkConstruct({ ...walk, prefix: `${path}/` }, path, work, scope);
  return target.outputSchema ? { ...forecast, flow: made(sampleOf(target.outputSchema)).flow } : forecast;
}

function made(value: unknown, more?: Partial<Flow>): Forecast {
  return forecastOf({ value, fromPerson: false, ...more });
}

/** At least one agent must accept the input. The others are only passed over. */
function checkRoute(walk: Walk, { candidates, tags, target }: WorkOf<"route">, scope: Scope): unknown {
  const objections: string[] = [];
  const able: Target[] = [];
  const findings = new Findings(walk.findings.secrets, false);
  for (const candidate of candidates) {
    try {
      checkTarget(candidate, scope, { ...walk, reach: "surely", findings });
      able.push(candidate);
    } catch (error) {
      objections.push(`${(candidate.learnsAs ?? candidate.agent).safeName}: ${messageOf(error)}`);
    }
  }
  walk.findings.searches.push(...findings.searches);
  const [first] = able;
  if (first) {
    checkTarget(first, scope, walk);
    return able.map(sampleOutput).reduce((a, b) => either(a, b));
  }
  const error = new DefinitionError(
    `No agent tagged ${tags.join(", ")} can take this step. ${objections.join(" ")}`,
    { code: "no_route" },
  );
  walk.findings.problem(error, target.site, walk.reach, ["route"]);
  return ANYTHING;
}

function checkConstruct(walk: Walk, path: string, work: Construct, arriving: Scope): Forecast {
  const { target } = work;
  const { site } = target;
  const asItIs = target.mapping.inputs.length === 0 && !target.agent.inputSchema;
  const given = asItIs && work.kind !== "workflow" ? undefined : checkTarget(target, arriving, walk);
  const flow = asItIs
    ? arriving.flow
    : { value: given?.value ?? ANYTHING, fromPerson: given?.fromPerson ?? false };
  const scope = { ...arriving, flow };
  switch (work.kind) {
    case "workflow": {
      const around = startScope(
        flow.value,
        given?.pathOf ?? arriving.pathOf,
        arriving.secret,
        arriving.blanks,
      );
      return made(walk.walkers.workflow(walk, work.plan, around));
    }
    case "value": {
      const value = attempt(walk, site, "value", (observer) => preview(work.expression, scope, observer));
      return made(value, { fromPerson: readOnlyInput([work.expression], scope) });
    }
    case "approval":
      return checkApproval(walk, work, scope);
    case "parallel": {
      const { views, outputs } = walk.walkers.graph(walk, work.body, scope);
      // Any member may turn out to be missing, and a group's members are those of the groups in it.
      const foreseeable = work.body.steps.every(({ guard, works }) => !guard && !isConstruct(works[0]));
      const members = foreseeable ? outputs : [ANYTHING];
      return { flow: { value: keyedById(work.body, outputs), fromPerson: false, members }, views };
    }
    case "foreach":
      return checkForeach(walk, path, work, scope);
    case "loop":
      return checkLoop(walk, path, work, scope);
  }
}

function checkApproval(
  walk: Walk,
  { message, choose, target: { site } }: WorkOf<"approval">,
  scope: Scope,
): Forecast {
  for (const hole of message.expressions)
    attempt(walk, site, "approval", (observer) => preview(hole, scope, observer));
  if (choose)
    return made(
      itemOf(
        attempt(walk, site, "choose", (observer) =>
          asList(preview(choose, scope, observer), choose.source, "choose"),
        ),
      ),
    );
  observerOf(walk, site).readsPrevious();
  return forecastOf(scope.flow);
}

/** A list that is already known is checked item by item, so that a bad row is found before the first is paid for. */
function checkForeach(
  outer: Walk,
  path: string,
  { items, body, errorPolicy, target }: WorkOf<"foreach">,
  scope: Scope,
): Forecast {
  const list = attempt(outer, target.site, "foreach", (observer) =>
    asList(preview(items, scope, observer), items.source, "foreach"),
  );
  const known = Array.isArray(list) && list.length > 0 && !isPending(list) ? list : undefined;
  const isEmpty = Array.isArray(list) && list.length === 0;
  const walk = {
    ...(errorPolicy === "collect_errors" || isEmpty ? atMost(outer, "perhaps") : outer),
    parents: [],
  };
  const fromPerson = readOnlyInput([items], scope);
  let result: unknown;
  for (const [index, value] of (known ?? [itemOf(list)]).entries()) {
    const flow = { value, fromPerson };
    const locals = {
      ...scope.locals,
      item: flow,
      index: { value: known ? index : ANYTHING, fromPerson: true },
    };
    const last = walk.walkers.graph({ ...walk, prefix: `${path}[${index}]/` }, body, {
      ...scope,
      flow,
      locals,
    }).flow.value;
    result = index === 0 ? last : either(result, last);
  }
  // How many there will be is not known, so a result that is known must not pass for the whole list.
  const sample = isPending(result) ? result : ANYTHING;
  return made([sample], { members: [sample] });
}

function checkLoop(
  outer: Walk,
  path: string,
  { body, until, best, maxIterations, target }: WorkOf<"loop">,
  scope: Scope,
): Forecast {
  const { site } = target;
  const walk = { ...outer, prefix: `${path}[0]/` };
  const withViews = (view: (id: string) => StepView | undefined, flow: Flow): Scope => ({
    ...scope,
    flow,
    locals: { ...scope.locals, iteration: { value: ANYTHING, fromPerson: true } },
    steps: (ids) => ({
      ...scope.steps(ids),
      ...body.ancestry.views(body.steps.length, ids, (id) => view(id) as StepView),
    }),
  });
  const round = walk.walkers.graph(
    walk,
    body,
    withViews(() => ({ output: ANYTHING, status: SOME_TEXT }), scope.flow),
  );
  // What is known of the first round need not hold for the last.
  const later = (value: unknown): unknown => (isPending(value) ? value : ANYTHING);
  const views = Object.fromEntries(
    Object.entries(round.views()).map(([id, view]) => [id, { ...view, output: later(view.output) }]),
  );
  const flow = { ...round.flow, value: later(round.flow.value) };
  const after = withViews((id) => views[id], flow);
  pastGuard(walk, until, site, after, "loop.until");
  if (best) attempt(walk, site, "loop.best", (observer) => preview(best, after, observer));
  const first = body.steps[0] as PlannedStep;
  if (maxIterations > 1 && !isConstruct(first.works[0]))
    walk.walkers.step(atMost(walk, "perhaps"), first, after);
  return { flow, views: () => views };
}

function asList(value: unknown, source: string, key: string): unknown {
  const surelyNot = isText(value) || isFile(value) || isRecord(value) || !isPending(value);
  return surelyNot ? listFrom(value, source, key) : value;
}

function itemOf(list: unknown): unknown {
  const item = Array.isArray(list) && list.length > 0 ? list.reduce((a, b) => either(a, b)) : ANYTHING;
  return isOpaque(item) || isPending(item) ? item : ANYTHING;
}
