import { errorInfo, InputError } from "@replicate-agent/core";
import { callModel, stopped } from "../calls/call.js";
import { toUsd } from "../calls/cost.js";
import type { Target } from "../plan/target.js";
import type { Attempt } from "../steps/attempts.js";
import type { RunContext, Stop, Success } from "../steps/context.js";
import { mistake } from "../steps/mistake.js";
import type { Visit } from "../steps/visit.js";
import { runHandler } from "./handler.js";
import { runTool } from "./tool-call.js";
import { runToolLoop } from "./tool-loop.js";

type Inputs = Record<string, unknown>;

/** One attempt at an agent or a tool. */
export async function attemptTarget(
  run: RunContext,
  visit: Visit,
  target: Target,
  attempt: number,
): Promise<Attempt> {
  const { unavailable } = target;
  if (unavailable) {
    return {
      outcome: { status: "failed", error: errorInfo(unavailable) },
      target,
      final: unavailable.code !== "unreachable",
    };
  }
  let final = false;
  const input = (): Promise<unknown> =>
    visit.input(target).catch((error) => {
      final = true;
      const { message, code } = mistake(error, target.site, "bad_input");
      throw new InputError(message, { code, cause: error });
    });
  const work = (context: RunContext): Promise<Success | Stop> =>
    dispatch(context, visit, target, attempt, input).catch(stopped);
  const outcome = await (target.learnsAs ? observed(run, target, work) : work(run));
  return { outcome, target, final };
}

async function dispatch(
  run: RunContext,
  visit: Visit,
  target: Target,
  attempt: number,
  input: () => Promise<unknown>,
): Promise<Success | Stop> {
  const { tool, agent, model, toolbox } = target;
  const step = visit.path;
  if (tool) return runTool(run, step, target, tool, await input());
  if (agent.handler || !model) return runHandler(run, visit, target, await input());
  // A placeholder would never call a tool, and would have to be taken for the answer.
  if (toolbox && !model.provider.offline) return runToolLoop(run, visit, target, (await input()) as Inputs);
  const onChunk = (text: string): void => run.emit({ type: "step.chunk", step, text });
  return callModel(run, {
    step,
    key: visit.keyOf(target),
    attempt,
    target,
    model,
    input: input as () => Promise<Inputs>,
    onChunk,
  });
}

/** Tells the router what the attempt cost and how it went. A replay, or a fault of the input, teaches nothing. */
async function observed(
  run: RunContext,
  target: Target,
  work: (run: RunContext) => Promise<Success | Stop>,
): Promise<Success | Stop> {
  const calls: { nanos: number | null; ms: number }[] = [];
  const startedAt = performance.now();
  const outcome = await work({
    ...run,
    meter(call) {
      calls.push(call);
      run.meter(call);
    },
  });
  const { agent, learnsAs = agent, estimatedCost } = target;
  const succeeded = outcome.status === "succeeded";
  const telling = succeeded || (outcome.status === "failed" && outcome.error.retryable);
  if (!telling || (calls.length === 0 && !agent.handler)) return outcome;
  const sum = (field: "nanos" | "ms"): number =>
    calls.reduce((total, call) => total + (call[field] ?? Number.NaN), 0);
  const usd = calls.length === 0 ? (estimatedCost ?? 0) : toUsd(sum("nanos"));
  const ms = agent.handler ? performance.now() - startedAt : sum("ms");
  await run.router.learn(learnsAs, { succeeded, usd: Number.isNaN(usd) ? undefined : usd, ms });
  return outcome;
}
