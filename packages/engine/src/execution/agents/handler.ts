import type { Handler, HandlerContext, ToolContext } from "@replicate-agent/core";
import { errorInfo } from "@replicate-agent/core";
import type { NonSuccess } from "../../calls/outcome.js";
import { outcomeOfError } from "../../calls/outcome.js";
import { accept } from "../../calls/replies/accept.js";
import { withGrant } from "../../calls/scopes.js";
import { Workspace } from "../../calls/workspace.js";
import type { Target } from "../../compiler/target.js";
import { untilAborted } from "../../values/abort.js";
import { toData } from "../../values/data.js";
import type { Success } from "../outcomes.js";
import type { Position } from "../position.js";
import type { StepExecution } from "../step-execution.js";
import { HandlerCalls } from "./handler-calls.js";

/** Runs an agent's own function. It ends only when the calls that the function began have ended, so that none is lost. */
export async function runHandler(
  position: Position,
  execution: StepExecution,
  target: Target,
  input: unknown,
): Promise<Success | NonSuccess> {
  const { agent } = target;
  const { path } = execution;
  const signal = position.cancellation.interrupted;
  const location = { label: `agent "${agent.safeName}"`, origin: agent.origin };
  const workspace = new Workspace(withGrant(position, location, agent.access ?? {}), input);

  const startedAt = performance.now();
  let suspend = (): void => {};
  let calls: HandlerCalls | undefined;
  const callsOf = (): HandlerCalls => {
    calls ??= new HandlerCalls(position, execution, target, { input, startedAt, suspend: () => suspend() });
    return calls;
  };
  const context = workspace.context<Omit<HandlerContext, keyof ToolContext>>(path, signal, {
    callTool: (name, given) => markHandled(callsOf().tool(name, given)),
    callAgent: (name, given) => markHandled(callsOf().agent(name, given)),
    callModel: (given) => markHandled(callsOf().model(given)),
    record: <T>(name: string, make: () => T | Promise<T>) =>
      markHandled(callsOf().record(name, make)) as Promise<T>,
  });

  let outcome: Success | NonSuccess;
  try {
    signal.throwIfAborted();
    const running = new Promise((resolve, reject) => {
      suspend = resolve as () => void;
      // The function gets a copy, so that it cannot change what other steps see.
      const result = (agent.handler as Handler)(toData(input, "The input"), context);
      workspace.keep(result, `The value of ${location.label}`).then(resolve, reject);
    });
    outcome = accept(target, (await untilAborted(running, signal)) ?? null);
  } catch (error) {
    outcome = signal.aborted
      ? outcomeOfError(signal.reason)
      : { status: "failed", error: errorInfo(error, "handler_error") };
  }

  // A handler that has made no call this time may have made some in an earlier pass.
  if (calls || position.run.journal.history.hasNotes(path)) outcome = await callsOf().end(outcome);
  await workspace.close();
  return outcome;
}

/** A call that fails while the handler awaits another must not end the process as an unhandled rejection. */
function markHandled<T>(call: Promise<T>): Promise<T> {
  call.catch(() => {});
  return call;
}
