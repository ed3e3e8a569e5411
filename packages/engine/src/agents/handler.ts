import {
  DefinitionError,
  didYouMean,
  errorInfo,
  type Handler,
  type HandlerContext,
  ReplicateAgentError,
  type Sandbox,
} from "@replicate-agent/core";
import { accept, stopped } from "../calls/call.js";
import { defaultId } from "../definition/step-ids.js";
import { type Target, toolTarget } from "../plan/target.js";
import { loneStep, type Work } from "../plan/types.js";
import { stopOf } from "../steps/conclude.js";
import { isolated, type RunContext, runAlone, type Stop, type Success } from "../steps/context.js";
import { inside, withGrant } from "../steps/nesting.js";
import type { Visit } from "../steps/visit.js";
import { createSandbox } from "../tools/sandbox.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";

const MAX_DEPTH = 64;
const never = (): Promise<never> => new Promise(() => {});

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
  let sandbox: Sandbox | undefined;
  let suspend = (): void => {};
  const called = (): HandlerCalls => {
    calls ??= new HandlerCalls(run, visit, target, () => suspend());
    return calls;
  };
  const reach = (): Sandbox => {
    const site = { label: `agent "${agent.safeName}"`, origin: agent.origin };
    sandbox ??= createSandbox(withGrant(run, site, agent.access ?? {}).grants, run.cwd, signal);
    return sandbox;
  };
  const context: HandlerContext = {
    signal,
    run: run.id,
    step: visit.path,
    callTool: (name, given) => handled(called().tool(name, given)),
    callAgent: (name, given) => handled(called().agent(name, given)),
    callModel: (given) => handled(called().model(given)),
    fetch: (url, init) => reach().fetch(url, init),
    readFile: ((path: string, as: "bytes") => reach().readFile(path, as)) as HandlerContext["readFile"],
    writeFile: (path, content) => reach().writeFile(path, content),
  };

  let outcome: Success | Stop;
  let stopWatching: (() => void) | undefined;
  try {
    run.stops.throwIfInterrupted();
    const value = await new Promise((resolve, reject) => {
      suspend = resolve as () => void;
      // It gets a copy, so that it cannot change what other steps see.
      const result = (agent.handler as Handler)(toData(input, "The input"), context);
      if (!(result instanceof Promise)) return resolve(result);
      result.then(resolve, reject);
      stopWatching = run.stops.onInterrupt(reject);
    });
    outcome = accept(target, toData(value, `The value of agent "${agent.safeName}"`));
  } catch (error) {
    outcome = signal.aborted
      ? stopped(signal.reason)
      : { status: "failed", error: errorInfo(error, "handler_error") };
  }
  stopWatching?.();
  return calls ? ((await calls.end()) ?? outcome) : outcome;
}

/** The calls that one run of a handler makes. Each is a step, found again by its name and input in whatever order they come. */
class HandlerCalls {
  private readonly run: RunContext;
  private readonly counts = new Map<string, number>();
  private readonly pending = new Set<Promise<unknown>>();
  private readonly stops: Stop[] = [];
  private ended = false;

  constructor(
    around: RunContext,
    private readonly visit: Visit,
    private readonly target: Target,
    /** Stops the wait for the handler, which is never told that a call has paused. */
    private readonly suspend: () => void,
  ) {
    const { safeName, origin, access } = target.agent;
    const callsAgent = (name: string): void => {
      visit.agents ??= new Set();
      visit.agents.add(name);
      around.callsAgent(name);
    };
    this.run = withGrant(
      inside({ ...around, callsAgent }, visit.path, target),
      { label: `agent "${safeName}"`, origin },
      access,
    );
  }

  tool(name: string, input: unknown): Promise<unknown> {
    return this.call(name, input, async () => {
      const declared = this.target.toolbox?.tools ?? [];
      const tool = declared.find((candidate) => candidate.name === name);
      if (tool) return { kind: "call", target: toolTarget(tool, this.calling(name)) };
      const hint =
        didYouMean(
          name,
          declared.map((candidate) => candidate.name),
        ) || " Add it to the agent's tools.";
      throw new DefinitionError(
        `Agent "${this.target.agent.safeName}" has not declared the tool "${name}".${hint}`,
        { code: "undeclared_tool" },
      );
    });
  }

  agent(name: string, input: unknown): Promise<unknown> {
    this.run.callsAgent(name);
    return this.call(name, input, () => this.run.planAgent(name, this.calling(name)));
  }

  model(input: unknown): Promise<unknown> {
    // The schemas and defaults are the handler's own, and say nothing of what it asks its model.
    const {
      handler: _handler,
      inputSchema: _input,
      inputParser: _parser,
      outputSchema: _output,
      defaults: _defaults,
      ...agent
    } = this.target.agent;
    return this.call("model", input, async () => {
      if (agent.model ?? agent.objective)
        return this.run.planAgent({ ...agent, tags: [] }, { ...this.calling("model"), spreadsInput: true });
      throw new DefinitionError(`Agent "${agent.safeName}" has neither a model nor an objective to call.`, {
        code: "invalid_option",
      });
    });
  }

  /** Waits for the calls under way, and gives what has suspended the handler, if anything has. */
  async end(): Promise<Stop | undefined> {
    this.ended = true;
    await Promise.allSettled(this.pending);
    return stopOf(this.run, this.stops);
  }

  private async call(name: string, given: unknown, plan: () => Promise<Work>): Promise<unknown> {
    if (this.ended) return never();
    const input = toData(given === undefined ? {} : given, `The input of ${name}`);
    const base = `${defaultId(String(name))}#${hashOf([name, input]).replaceAll(/[-_]/g, "").slice(0, 8)}`;
    const count = (this.counts.get(base) ?? 0) + 1;
    this.counts.set(base, count);
    const work = this.step(count === 1 ? base : `${base}-${count}`, input, plan).then((outcome) => {
      if (outcome.status === "paused" || outcome.status === "canceled") this.stops.push(outcome);
      return outcome;
    });
    this.pending.add(work);
    const outcome = await work.finally(() => this.pending.delete(work));
    if (outcome.status === "succeeded") return toData(outcome.value, "The value");
    // Once the handler has ended, nobody may be left to catch a rejection.
    if (outcome.status === "failed" && !this.ended)
      throw new ReplicateAgentError(outcome.error.message, outcome.error);
    this.suspend();
    return never();
  }

  private async step(id: string, input: unknown, plan: () => Promise<Work>): Promise<Success | Stop> {
    const { path } = this.visit;
    try {
      if (path.split("/").length > MAX_DEPTH) {
        throw new DefinitionError(`Agents have called each other more than ${MAX_DEPTH} deep.`, {
          code: "too_large",
        });
      }
      await this.visit.fix(this.target);
      // The handler may catch a failure and go another way, which it must go again on a resume.
      const own = isolated(this.run, path, this.run.tolerance ?? "until_retried");
      return await runAlone(own, loneStep(id, await plan()), input);
    } catch (error) {
      return stopped(error);
    }
  }

  private calling(name: string) {
    return { site: { label: `the call of ${name}` }, spreadsInput: true };
  }
}
