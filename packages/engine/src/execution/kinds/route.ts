import type { AgentMetadata } from "@replicate-agent/core";
import { compact, DefinitionError, didYouMean, messageOf } from "@replicate-agent/core";
import { circuitOf } from "../../calls/breakers.js";
import { checkTarget } from "../../compiler/check/check-target.js";
import { previewOf } from "../../compiler/check/context.js";
import { Findings } from "../../compiler/check/findings.js";
import { ANYTHING, either, sampleOutput } from "../../compiler/check/samples.js";
import { withTake } from "../../compiler/inputs/take-changes.js";
import type { PlannedParts } from "../../compiler/kind.js";
import type { Planner } from "../../compiler/planner.js";
import { expectedCostOf, isEstimated } from "../../compiler/pricing.js";
import type { CallSettings, Target } from "../../compiler/target.js";
import { bareAgent, targetFor } from "../../compiler/target.js";
import { MODEL_SETTINGS } from "../../workflow/common-options.js";
import type { Optimize } from "../../workflow/declaration.js";
import type { SourceLocation } from "../../workflow/source-location.js";
import { describeLocation } from "../../workflow/source-location.js";
import { attemptTarget } from "../agents/attempt-target.js";
import type { Attempt, StepKind } from "../kind.js";
import { forecastCall } from "./shared/call.js";

interface RouteParameters {
  readonly tags: readonly string[];
  readonly optimize: Optimize;
}

/** Calls the agent that the router picks among those with the given tags. Its callees are the candidates. */
export const routeKind: StepKind<"route", RouteParameters> = {
  name: "route",
  options: {
    route: {
      form: "fields",
      description: "Calls the agent that the router picks among those with all these tags.",
      fields: {
        tags: { form: "list", of: { form: "text" }, expected: "a list of one or more tags", required: true },
        optimize: { form: "choice", choices: ["cost", "latency", "balanced"] },
      },
    },
  },
  settings: MODEL_SETTINGS,
  draw: ({ route: { tags, optimize = "balanced" } }) => ({
    label: `route: ${tags.join(", ")}, for ${optimize}`,
  }),

  plan({ route: { tags, optimize = "balanced" } }, planner, settings) {
    const usable = planner.registries.agents.list().filter(({ model, handler }) => model ?? handler);
    return {
      target: targetFor(bareAgent("route", {}), settings),
      callees: withTags(tags, usable, settings.location).map((agent) => planner.target(agent, settings)),
      parameters: { tags, optimize },
    };
  },

  /** At least one agent must accept the input. The others are only passed over. */
  check({ callees, target, parameters: { tags } }, _path, around, context) {
    const scope = withTake(around, target);
    const unable = new Map<Target, string>();
    const able: Target[] = [];
    const findings = new Findings(context.findings.secrets, false);
    for (const candidate of callees) {
      try {
        checkTarget(candidate, scope, { ...context, reach: "surely", findings });
        if (!findings.unpriced.includes(candidate)) able.push(candidate);
      } catch (error) {
        unable.set(candidate, `${nameOf(candidate)}: ${messageOf(error)}`);
      }
    }
    context.findings.searches.push(...findings.searches);

    // If prices are all that is missing, the check goes on, and ends by naming every model that needs one.
    const lackOnlyPrices = findings.unpriced.filter((candidate) => !unable.has(candidate));
    if (able.length === 0 && context.reach !== "never") context.findings.unpriced.push(...lackOnlyPrices);
    if (able.length === 0) able.push(...lackOnlyPrices);

    const [first] = able;
    if (!first) {
      const error = new DefinitionError(noRouteMessage(tags, [...unable.values()]), { code: "no_route" });
      context.findings.problem(error, target.location, context.reach, ["route"]);
      return previewOf(ANYTHING);
    }
    checkTarget(first, scope, context);
    return previewOf(able.map(sampleOutput).reduce((a, b) => either(a, b)));
  },

  forecast: forecastCall,

  /** A retry goes to an agent that has not failed this step, if there is one. */
  async run({ callees, target: own, parameters: { tags, optimize } }, attempt) {
    const { position, execution, number, failed } = attempt;
    const { run } = position;
    const { path: step } = execution;
    const chosenBefore = earlierChoice(callees, attempt);
    if (chosenBefore) return attemptTarget(chosenBefore, attempt);

    const objections = await Promise.all(callees.map((target) => objectionTo(target, attempt)));
    const able = callees.filter((_, index) => objections[index] === undefined);
    const healthy = able.filter(({ model }) => !model || !run.runtime.breakers.isOpen(circuitOf(model)));
    if (healthy.length === 0) {
      const reasons = callees.map(
        (target, index) => `${nameOf(target)}: ${objections[index] ?? "its breaker is open."}`,
      );
      const error = { code: "no_route", message: noRouteMessage(tags, reasons), retryable: able.length > 0 };
      return { outcome: { status: "failed", error }, target: own, final: able.length === 0 };
    }

    const untried = healthy.filter((target) => !failed.includes(target));
    const candidates = untried.length > 0 ? untried : healthy;
    const agents = candidates.map(({ routedAs, agent }) => routedAs ?? agent);
    const { index, reason } = await run.runtime.router.choose(
      agents,
      optimize,
      step,
      candidates.map((each) => expectedCostOf(each)),
    );
    const target = candidates[index] as Target;
    const agent = nameOf(target);
    run.journal.append({
      type: "step.routed",
      step,
      key: execution.keyOf(target),
      attempt: number,
      agent,
      reason,
    });
    run.emit?.({ type: "step.routed", step, agent, reason });
    return attemptTarget(target, attempt);
  },
};

/** Plans an agent that has an objective and no model. Each agent that is tagged with the objective lends it a model. */
export function planObjective(
  agent: AgentMetadata,
  objective: string,
  planner: Planner,
  settings: CallSettings,
): PlannedParts<RouteParameters> {
  const location = agent.origin
    ? { label: `agent "${agent.safeName}"`, origin: agent.origin }
    : settings.location;
  const usable = planner.registries.agents.list().filter(({ model, handler }) => model && !handler);

  const callees = withTags([objective], usable, location).map((lender) => {
    const { model, provider, price, estimatedCost, avgLatencyMs, timeout, supportsStreaming } = lender;
    const lent = compact({ price, estimatedCost, avgLatencyMs, timeout, supportsStreaming });
    const defaults = { ...lender.defaults, ...agent.defaults };
    return {
      ...planner.target({ ...lent, ...agent, model, provider, defaults }, settings),
      routedAs: lender,
    };
  });
  const target = targetFor(bareAgent(agent.safeName, {}), settings);
  return { kind: routeKind, target, callees, parameters: { tags: [objective], optimize: "balanced" } };
}

function withTags(
  tags: readonly string[],
  agents: readonly AgentMetadata[],
  location: SourceLocation,
): AgentMetadata[] {
  const matches = agents.filter((agent) => tags.every((tag) => agent.tags.includes(tag)));
  if (matches.length > 0) return matches;

  const known = new Set(agents.flatMap((agent) => agent.tags));
  const hint = didYouMean(tags.find((tag) => !known.has(tag)) ?? "", known);
  throw new DefinitionError(
    `${describeLocation(location, "route", "objective")}: no agent has the tags ${tags.join(", ")}.${hint}`,
    {
      code: "no_route",
    },
  );
}

/** The agent that an earlier pass chose for this attempt. */
function earlierChoice(
  candidates: readonly Target[],
  { position, execution, number }: Attempt,
): Target | undefined {
  const { history } = position.run.journal;
  const hasCall = (target: Target): boolean =>
    history.calls.of(execution.path, execution.keyOf(target)).some(({ intent }) => intent.attempt === number);
  const routed = history.attempts.routed(execution.path, number);
  return candidates.find(hasCall) ?? candidates.find((target) => execution.keyOf(target) === routed?.key);
}

async function objectionTo(target: Target, { position, execution }: Attempt): Promise<string | undefined> {
  if (target.unavailable) return target.unavailable.message;
  if (position.run.budget.limited && !isEstimated(target)) return "it has no estimate, which a budget needs.";
  return execution.input(target).then(() => undefined, messageOf);
}

function noRouteMessage(tags: readonly string[], reasons: readonly string[]): string {
  return `No agent tagged ${tags.join(", ")} can take this step. ${reasons.join(" ")}`;
}

function nameOf({ routedAs, agent }: Target): string {
  return (routedAs ?? agent).safeName;
}
