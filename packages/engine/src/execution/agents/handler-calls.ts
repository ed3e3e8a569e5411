import { DefinitionError, didYouMean, ReplicateAgentError } from "@replicate-agent/core";
import { stopped } from "../../calls/call.js";
import { loneStep, type Work } from "../../compiler/plan.js";
import { type Target, toolTarget } from "../../compiler/target.js";
import { HANDLER_NOTE } from "../../journal/history.js";
import { isHandlersCall } from "../../journal/step-path.js";
import { replaceCredentials } from "../../values/credential-names.js";
import { toData } from "../../values/data.js";
import { hashOf } from "../../values/hash.js";
import { isText, listOf } from "../../values/text.js";
import { defaultId } from "../../workflow/step-ids.js";
import { inside, withGrant } from "../nesting.js";
import { stopOf } from "../outcomes.js";
import { isolated, type RunContext, runAlone, type Stop, type Success } from "../position.js";
import type { Visit } from "../step-execution.js";
import { AnswerOrder } from "./answer-order.js";

const MAX_DEPTH = 64;

const never = (): Promise<never> => new Promise(() => {});

const withoutCredentials = (input: unknown): unknown => replaceCredentials(input, [], () => undefined);

export interface HandlerStart {
  readonly input: unknown;
  /** By `performance.now()`. */
  readonly startedAt: number;
  /** Stops the wait for the handler, which is never told that a call has paused. */
  suspend(): void;
}

/** The calls that one run of a handler makes. Each is a step, found again by its name and input in whatever order they come. */
export class HandlerCalls {
  private readonly run: RunContext;
  private readonly counts = new Map<string, number>();
  private readonly pending = new Set<Promise<unknown>>();
  private readonly stops: Stop[] = [];
  /** Starts the keys of its recorded values. They hold for one input, and outlast an edit of the function. */
  private readonly notes: string;
  private readonly order: AnswerOrder;
  private ended = false;

  constructor(
    around: RunContext,
    private readonly visit: Visit,
    private readonly target: Target,
    private readonly start: HandlerStart,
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
    const { journal } = around;
    const { history } = journal;
    const notesFor = (input: unknown): string =>
      HANDLER_NOTE + hashOf([safeName, journal.secrets.forKey(input)]).slice(0, 16);
    this.notes = notesFor(start.input);
    const stands = (id: string, failed: boolean): boolean =>
      failed
        ? history.hasStandingFailure(`${visit.path}/${id}`)
        : history.standing.has(`${visit.path}/${id}`) ||
          history.note(visit.path, `${this.notes} ${id}`) !== undefined;
    this.order = new AnswerOrder(
      journal,
      visit.path,
      notesFor(withoutCredentials(start.input)),
      start.startedAt,
      stands,
    );
  }

  async record(name: string, make: () => unknown): Promise<unknown> {
    if (!isText(name) || typeof make !== "function")
      throw new DefinitionError("record takes a name and a function that gives the value.", {
        code: "invalid_option",
      });
    if (this.ended) return never();
    const { journal, files } = this.run;
    const id = this.nextId(`record ${JSON.stringify(name)}`);
    const key = `${this.notes} ${id}`;
    let recorded = journal.recall(this.visit.path, key);
    if (!recorded) {
      try {
        recorded = { value: await files.keep(toData(await make(), `The value recorded as "${name}"`)) };
      } catch (error) {
        await this.order.turn(id, true);
        throw error;
      }
      // It is synced, since the handler may act on it outside the journal.
      await journal.commit({
        type: "step.noted",
        step: this.visit.path,
        key,
        value: journal.storeInput(recorded.value),
      });
    }
    await this.order.turn(id, false);
    return recorded.value;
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

  /** Waits for the calls under way. Gives what has suspended the handler, if anything has, and else its own outcome. */
  async end(outcome: Success | Stop): Promise<Success | Stop> {
    this.ended = true;
    this.order.close();
    await Promise.allSettled(this.pending);
    const stop = stopOf(this.run, this.stops);
    const left = this.order.unasked.filter(isHandlersCall);
    if (!stop && outcome.status === "succeeded" && left.length > 0) {
      this.run.notice(
        `The handler of ${this.visit.path} took another path than before, and did not use the answers to ${listOf(left, 3)}. ` +
          "They stay in the run's journal. If it reads the time, a random number or the like, get that through context.record().",
        this.visit.path,
      );
    }
    return stop ?? outcome;
  }

  /** A call's credentials are no part of its id, so that a new key finds it again. The first release counted them. */
  private stemOf(name: string, input: unknown): string {
    const { history, secrets } = this.run.journal;
    const stemFor = (counted: unknown): string =>
      `${defaultId(String(name))}#${hashOf([name, counted]).replaceAll(/[-_]/g, "").slice(0, 8)}`;
    const former = stemFor(input);
    const path = `${this.visit.path}/${former}`;
    const isKnown = history.hasSucceeded(path) || history.calls.hasAny(path) || history.hasNotes(path);
    return isKnown ? former : stemFor(secrets.forKey(withoutCredentials(input)));
  }

  /** Numbers what is asked for more than once. */
  private nextId(base: string): string {
    const count = (this.counts.get(base) ?? 0) + 1;
    this.counts.set(base, count);
    const id = count === 1 ? base : `${base}-${count}`;
    this.order.ask(id);
    return id;
  }

  private async call(name: string, given: unknown, plan: () => Promise<Work>): Promise<unknown> {
    if (this.ended) return never();
    const input = toData(given === undefined ? {} : given, `The input of ${name}`);
    const id = this.nextId(this.stemOf(name, input));
    const work = this.step(id, input, plan).then((outcome) => {
      if (outcome.status === "paused" || outcome.status === "canceled") this.stops.push(outcome);
      return outcome;
    });
    this.pending.add(work);
    const outcome = await work.finally(() => this.pending.delete(work));
    if (outcome.status === "succeeded" || outcome.status === "failed")
      await this.order.turn(id, outcome.status === "failed");
    if (outcome.status === "succeeded") return toData(outcome.value, "The value");
    // Once the handler has ended, nobody may be left to catch a rejection.
    if (outcome.status === "failed" && !this.ended)
      throw new ReplicateAgentError(outcome.error.message, outcome.error);
    this.start.suspend();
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
      // The handler may write to the same path again before the call reads the file.
      const [kept] = await Promise.all([this.run.files.keep(input), this.visit.fix(this.target)]);
      // The handler may catch a failure and go another way, which it must go again on a resume.
      const own = isolated(this.run, path, this.run.tolerance ?? "until_retried");
      return await runAlone(own, loneStep(id, await plan()), kept);
    } catch (error) {
      return stopped(error);
    }
  }

  private calling(name: string) {
    const { allowEmpty } = this.target;
    return { site: { label: `the call of ${name}` }, spreadsInput: true, ...(allowEmpty && { allowEmpty }) };
  }
}
