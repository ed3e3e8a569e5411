import type { AgentMetadata } from "@replicate-agent/core";
import { errorInfo, InputError } from "@replicate-agent/core";
import { isModelsFault } from "../../calls/breakers.js";
import { CallPath } from "../../calls/call.js";
import { outcomeOfError } from "../../calls/outcome.js";
import { usableInput } from "../../calls/usable-files.js";
import type { Target } from "../../compiler/target.js";
import { toUsd } from "../../values/money.js";
import { definitionError } from "../definition-error.js";
import type { Attempt, AttemptResult } from "../kind.js";
import type { Position } from "../position.js";
import { runHandler } from "./handler.js";
import { runToolLoop } from "./tool-loop.js";

/** Makes one attempt at an agent or a tool. */
export async function attemptTarget(target: Target, attempt: Attempt): Promise<AttemptResult> {
  const { unavailable, routedAs } = target;
  if (unavailable)
    return {
      outcome: { status: "failed", error: errorInfo(unavailable) },
      target,
      final: unavailable.code !== "unreachable",
    };
  return routedAs ? withRouterStats(routedAs, target, attempt) : callTarget(target, attempt);
}

async function callTarget(target: Target, { position, execution, number }: Attempt): Promise<AttemptResult> {
  const { tool, model, toolbox } = target;
  // An offline placeholder would never call a tool, so a model with tools is then called once, like any other.
  const isOneCall = tool !== undefined || (model !== undefined && (!toolbox || model.provider.offline));
  const call =
    isOneCall &&
    new CallPath({ position, step: execution.path, key: execution.keyOf(target), attempt: number, target });
  const resumed = call && (await call.resume());
  if (resumed) return { outcome: resumed, target };

  let input: unknown;
  try {
    input = await execution.input(target);
  } catch (error) {
    const { message, code } = definitionError(error, target.location, "bad_input");
    return { outcome: outcomeOfError(new InputError(message, { code, cause: error })), target, final: true };
  }
  if (call) return { outcome: await call.make(input), target };

  // A handler or a tool-calling loop makes its calls as steps of their own.
  try {
    const usable = await usableInput(position.run, input);
    return { outcome: await (model ? runToolLoop : runHandler)(position, execution, target, usable), target };
  } catch (error) {
    return { outcome: outcomeOfError(error), target };
  }
}

/**
 * Makes the attempt, and adds its cost and outcome to the router's statistics. A replay, or a failure caused by the
 * input, says nothing about the agent and is left out.
 */
async function withRouterStats(
  routedAs: AgentMetadata,
  target: Target,
  attempt: Attempt,
): Promise<AttemptResult> {
  const { position } = attempt;
  const calls: { nanos: number | null; ms: number }[] = [];
  const onCallEnd: Position["onCallEnd"] = (call) => {
    calls.push(call);
    position.onCallEnd?.(call);
  };
  const startedAt = performance.now();
  const result = await callTarget(target, { ...attempt, position: { ...position, onCallEnd } });

  const { outcome } = result;
  const { handler } = target.agent;
  const succeeded = outcome.status === "succeeded";
  const isInformative = succeeded || (outcome.status === "failed" && isModelsFault(outcome.error));
  if (!isInformative || (calls.length === 0 && !handler)) return result;

  const sum = (field: "nanos" | "ms"): number =>
    calls.reduce((total, call) => total + (call[field] ?? Number.NaN), 0);
  const usd = calls.length === 0 ? (target.estimatedCost ?? 0) : toUsd(sum("nanos"));
  const ms = handler ? performance.now() - startedAt : sum("ms");
  await position.run.runtime.router.learn(routedAs, {
    succeeded,
    usd: Number.isNaN(usd) ? undefined : usd,
    ms,
  });
  return result;
}
