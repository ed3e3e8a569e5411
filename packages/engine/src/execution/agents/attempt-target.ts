import { errorInfo, InputError } from "@replicate-agent/core";
import { isModelsFault } from "../../calls/breakers.js";
import { callModel, stopped } from "../../calls/call.js";
import { assertSecretsKnown } from "../../calls/lost-secrets.js";
import { runTool } from "../../calls/tool-call.js";
import { usableFiles } from "../../calls/usable-files.js";
import type { Model } from "../../compiler/catalog.js";
import { toUsd } from "../../compiler/pricing.js";
import type { Target } from "../../compiler/target.js";
import type { Attempt } from "../attempts.js";
import { mistake } from "../definition-error.js";
import type { RunContext, Stop, Success } from "../position.js";
import type { Visit } from "../step-execution.js";
import { runHandler } from "./handler.js";
import { runToolLoop } from "./tool-loop.js";

type Inputs = Record<string, unknown>;

/** One attempt at an agent or a tool. */
export function attemptTarget(
  run: RunContext,
  visit: Visit,
  target: Target,
  attempt: number,
): Promise<Attempt> {
  const { unavailable } = target;
  if (unavailable) {
    const outcome = { status: "failed", error: errorInfo(unavailable) } as const;
    return Promise.resolve({ outcome, target, final: unavailable.code !== "unreachable" });
  }
  return target.learnsAs
    ? observed(run, target, (context) => dispatch(context, visit, target, attempt))
    : dispatch(run, visit, target, attempt);
}

async function dispatch(run: RunContext, visit: Visit, target: Target, attempt: number): Promise<Attempt> {
  const { tool, model, toolbox } = target;
  const step = visit.path;
  try {
    let outcome: Success | Stop;
    // A placeholder would never call a tool, and would have to be taken for the answer.
    if (model && (!toolbox || model.provider.offline))
      outcome = await callOnce(run, visit, target, model, attempt);
    else {
      const input = await inputOf(run, visit, target);
      if (tool) outcome = await runTool(run, step, target, tool, input);
      else if (model) outcome = await runToolLoop(run, visit, target, input as Inputs);
      else outcome = await runHandler(run, visit, target, input);
    }

    return { outcome, target, final: visit.refused === target };
  } catch (error) {
    return { outcome: stopped(error), target, final: visit.refused === target };
  }
}

function callOnce(
  run: RunContext,
  visit: Visit,
  target: Target,
  model: Model,
  attempt: number,
): Promise<Success | Stop> {
  const step = visit.path;
  return callModel(run, {
    step,
    key: visit.keyOf(target),
    attempt,
    target,
    model,
    input: () => inputOf(run, visit, target) as Promise<Inputs>,
    onChunk: (text) => run.emit({ type: "step.chunk", step, text }),
  });
}

/** The input, with its files checked and in the store. One that cannot be built is a mistake in the workflow. */
async function inputOf(run: RunContext, visit: Visit, target: Target): Promise<unknown> {
  let input: unknown;
  try {
    input = await visit.input(target);
  } catch (error) {
    visit.refused = target;
    const { message, code } = mistake(error, target.site, "bad_input");
    throw new InputError(message, { code, cause: error });
  }
  assertSecretsKnown(run, input);
  return usableFiles(run, input);
}

/** Tells the router what the attempt cost and how it went. A replay, or a fault of the input, teaches nothing. */
async function observed(
  run: RunContext,
  target: Target,
  work: (run: RunContext) => Promise<Attempt>,
): Promise<Attempt> {
  const calls: { nanos: number | null; ms: number }[] = [];
  const startedAt = performance.now();
  const attempt = await work({
    ...run,
    meter(call) {
      calls.push(call);
      run.meter(call);
    },
  });
  const { outcome } = attempt;
  const { agent, learnsAs = agent, estimatedCost } = target;
  const succeeded = outcome.status === "succeeded";
  const telling = succeeded || (outcome.status === "failed" && isModelsFault(outcome.error));
  if (!telling || (calls.length === 0 && !agent.handler)) return attempt;
  const sum = (field: "nanos" | "ms"): number =>
    calls.reduce((total, call) => total + (call[field] ?? Number.NaN), 0);
  const usd = calls.length === 0 ? (estimatedCost ?? 0) : toUsd(sum("nanos"));
  const ms = agent.handler ? performance.now() - startedAt : sum("ms");
  await run.router.learn(learnsAs, { succeeded, usd: Number.isNaN(usd) ? undefined : usd, ms });
  return attempt;
}
