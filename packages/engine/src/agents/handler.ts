import {
  DefinitionError,
  didYouMean,
  errorInfo,
  type Handler,
  type HandlerContext,
  ReplicateAgentError,
} from "@replicate-agent/core";
import { accept, stopped } from "../calls/call.js";
import { untilAborted } from "../calls/waiting.js";
import { defaultId } from "../definition/step-ids.js";
import { type Target, toolTarget } from "../plan/target.js";
import { loneStep, type Work } from "../plan/types.js";
import { stopOf } from "../steps/conclude.js";
import { isolated, once, type RunContext, runAlone, type Stop, type Success } from "../steps/context.js";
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
  const calls = once(() => new HandlerCalls(run, visit, target));
  let used: HandlerCalls | undefined;
  const begin = (): HandlerCalls => {
    used = calls();
    return used;
  };
  const site = { label: `agent "${agent.safeName}"`, origin: agent.origin };
  const sandbox = once(() => createSandbox(withGrant(run, site, agent.access ?? {}).grants, run.cwd, signal));
  let suspend = (): void => {};
  const context: HandlerContext = {
    signal,
    run: run.id,
    step: visit.path,
    callTool: (name, given) => handled(begin().tool(name, given, suspend)),
    callAgent: (name, given) => handled(begin().agent(name, given, suspend)),
    callModel: (given) => handled(begin().model(given, suspend)),
    fetch: (url, init) => sandbox().fetch(url, init),
    readFile: ((path: string, as: "bytes") => sandbox().readFile(path, as)) as HandlerContext["readFile"],
    writeFile: (path, content) => sandbox().writeFile(path, content),
  };

  let outcome: Success | Stop;
  try {
    signal.throwIfAborted();
    const suspended = new Promise<void>((resolve) => {
      suspend = resolve;
    });
    // It gets a copy, so that it cannot change what other steps see.
    const result = (agent.handler as Handler)(toData(input, "The input"), context);
    const value =
      result instanceof Promise
        ? await untilAborted(Promise.race([result, suspended]), signal)
        : await result;
    outcome = accept(target, toData(value, `The value of agent "${agent.safeName}"`));
  } catch (error) {
    outcome = signal.aborted
      ? stopped(signal.reason)
      : { status: "failed", error: errorInfo(error, "handler_error") };
  }
  return (await used?.end()) ?? outcome;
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
  ) {
    const { safeName, origin, access } = target.agent;
    const callsAgent = (name: string): void => {
      visit.agents.add(name);
      around.callsAgent(name);
    };
    this.run = withGrant(
      inside({ ...around, callsAgent }, visit.path, target),
      { label: `agent "${safeName}"`, origin },
      access,
    );
  }

  tool(name: string, input: unknown, suspend: () => void): Promise<unknown> {
    return this.call(name, input, suspend, async () => {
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

  agent(name: string, input: unknown, suspend: () => void): Promise<unknown> {
    this.run.callsAgent(name);
    return this.call(name, input, suspend, () => this.run.planAgent(name, this.calling(name)));
  }

  model(input: unknown, suspend: () => void): Promise<unknown> {
    // The schemas and defaults are the handler's own, and say nothing of what it asks its model.
    const {
      handler: _handler,
      inputSchema: _input,
      inputParser: _parser,
      outputSchema: _output,
      defaults: _defaults,
      ...agent
    } = this.target.agent;
    return this.call("model", input, suspend, async () => {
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

  private async call(
    name: string,
    given: unknown,
    suspend: () => void,
    plan: () => Promise<Work>,
  ): Promise<unknown> {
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
    suspend();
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
