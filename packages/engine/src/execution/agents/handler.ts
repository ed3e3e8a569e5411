import type { ToolContext } from "@replicate-agent/core";
import { errorInfo, type Handler, type HandlerContext } from "@replicate-agent/core";
import { stopped } from "../../calls/call.js";
import { accept } from "../../calls/replies/accept.js";
import { isThenable, Workspace } from "../../calls/workspace.js";
import type { Target } from "../../compiler/target.js";
import { toData } from "../../values/data.js";
import { withGrant } from "../nesting.js";
import type { RunContext, Stop, Success } from "../position.js";
import type { Visit } from "../step-execution.js";
import { HandlerCalls } from "./handler-calls.js";

/** A call that fails while the handler awaits another must not end the process, with its jobs in flight. */
function handled<T>(call: Promise<T>): Promise<T> {
  call.catch(() => {});
  return call;
}

/** Runs an agent's own function. It ends only when the calls that it began have, so that none is lost. */
export async function runHandler(
  run: RunContext,
  visit: Visit,
  target: Target,
  input: unknown,
): Promise<Success | Stop> {
  const { agent } = target;
  const signal = run.stops.interrupted;
  let calls: HandlerCalls | undefined;
  const startedAt = performance.now();
  let suspend = (): void => {};
  const called = (): HandlerCalls => {
    calls ??= new HandlerCalls(run, visit, target, { input, startedAt, suspend: () => suspend() });
    return calls;
  };
  const site = { label: `agent "${agent.safeName}"`, origin: agent.origin };
  const workspace = new Workspace(run, () => withGrant(run, site, agent.access ?? {}).grants, input);
  const context = workspace.context<Omit<HandlerContext, keyof ToolContext>>(visit.path, signal, {
    callTool: (name, given) => handled(called().tool(name, given)),
    callAgent: (name, given) => handled(called().agent(name, given)),
    callModel: (given) => handled(called().model(given)),
    record: <T>(name: string, make: () => T | Promise<T>) =>
      handled(called().record(name, make)) as Promise<T>,
  });
  const keep = (result: unknown): Promise<unknown> => workspace.keep(result, `The value of ${site.label}`);

  let outcome: Success | Stop;
  let stopWatching: (() => void) | undefined;
  try {
    run.stops.throwIfInterrupted();
    const value = await new Promise((resolve, reject) => {
      suspend = resolve as () => void;
      // It gets a copy, so that it cannot change what other steps see.
      const result = (agent.handler as Handler)(toData(input, "The input"), context);
      if (!isThenable(result)) return resolve(keep(result));
      result.then(keep).then(resolve, reject);
      stopWatching = run.stops.onInterrupt(reject);
    });
    outcome = accept(target, value ?? null);
  } catch (error) {
    outcome = signal.aborted
      ? stopped(signal.reason)
      : { status: "failed", error: errorInfo(error, "handler_error") };
  }
  stopWatching?.();
  // A handler that has made no call this time may have made some before.
  if (calls || run.journal.history.hasNotes(visit.path)) outcome = await called().end(outcome);
  await workspace.close();
  return outcome;
}
