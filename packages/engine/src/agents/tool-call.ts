import { errorInfo, ReplicateAgentError, type ToolMetadata } from "@replicate-agent/core";
import { accept } from "../calls/call.js";
import { timeoutOf } from "../calls/environment.js";
import { DEFAULT_TIMEOUT } from "../calls/finish-job.js";
import { hasCode } from "../calls/stops.js";
import { inTurn, withDeadline } from "../calls/waiting.js";
import type { Target } from "../plan/target.js";
import type { RunContext, Stop, Success } from "../steps/context.js";
import { withGrant } from "../steps/nesting.js";
import { createSandbox } from "../tools/sandbox.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";

/** Calls a tool, once a person has confirmed it if it needs that. Like a model's call, it holds a slot and times out. */
export async function runTool(
  run: RunContext,
  step: string,
  target: Target,
  tool: ToolMetadata,
  input: unknown,
): Promise<Success | Stop> {
  const { name, handler } = tool;
  const { stops } = run;
  if (tool.confirmationRequired) {
    const request = { step, message: `Run the tool ${name}?`, tool: name, arguments: input };
    await run.approvals.obtain(request, hashOf([name, input]), stops.halted);
  }
  const { grants } = withGrant(run, { label: `tool "${name}"`, origin: tool.origin }, tool.access);
  const seconds = timeoutOf(run, target) ?? DEFAULT_TIMEOUT;
  const expired = (): Error =>
    new ReplicateAgentError(`The tool ${name} did not finish within ${seconds} s.`, {
      code: "timeout",
      retryable: true,
    });
  const call = (signal: AbortSignal): unknown =>
    handler(toData(input, "The input"), {
      ...createSandbox(grants, run.cwd, signal),
      signal,
      run: run.id,
      step,
    });
  try {
    const value = await inTurn(run.slots, stops.halted, () =>
      withDeadline(seconds, expired, stops.interrupted, call),
    );
    return accept(target, toData(value, `The value of tool "${name}"`));
  } catch (error) {
    if (hasCode(error, "halted", "canceled", "detached", "drained") && stops.isHalted) throw error;
    return { status: "failed", error: errorInfo(error, "tool_error") };
  }
}
