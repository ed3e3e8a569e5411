import { errorInfo, ReplicateAgentError, type ToolMetadata } from "@replicate-agent/core";
import type { Target } from "../compiler/target.js";
import { withGrant } from "../execution/nesting.js";
import type { RunContext, Stop, Success } from "../execution/position.js";
import { inTurn, withDeadline } from "../values/abort.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";
import { hasCode } from "./cancellation.js";
import { accept } from "./replies/accept.js";
import { timeoutOf } from "./scopes.js";
import { isThenable, Workspace } from "./workspace.js";

/** Seconds. */
const DEFAULT_TIMEOUT = 300;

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
    const { secrets } = run.journal;
    secrets.addFromInput(input, tool.inputSchema);
    await run.approvals.obtain(request, hashOf([name, secrets.forKey(input)]), stops.halted);
  }
  const site = { label: `tool "${name}"`, origin: tool.origin };
  const workspace = new Workspace(run, () => withGrant(run, site, tool.access).grants, input);
  const seconds = timeoutOf(run, target) ?? DEFAULT_TIMEOUT;
  const expired = (): Error =>
    new ReplicateAgentError(`The tool ${name} did not finish within ${seconds} s.`, {
      code: "timeout",
      retryable: true,
    });
  const call = async (signal: AbortSignal): Promise<unknown> => {
    const result = handler(toData(input, "The input"), workspace.context(step, signal, {}));
    return workspace.keep(isThenable(result) ? await result : result, `The value of tool "${name}"`);
  };
  try {
    const value = await inTurn(run.slots, stops.halted, () =>
      withDeadline(seconds, expired, stops.interrupted, call),
    );
    return accept(target, value);
  } catch (error) {
    if (hasCode(error, "halted", "canceled", "detached", "drained") && stops.isHalted) throw error;
    return { status: "failed", error: errorInfo(error, "tool_error") };
  } finally {
    await workspace.close();
  }
}
