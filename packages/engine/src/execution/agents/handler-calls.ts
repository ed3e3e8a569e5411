import { DefinitionError, didYouMean, ReplicateAgentError } from "@replicate-agent/core";
import { isText, listOf } from "@replicate-agent/core/internal";
import type { NonSuccess } from "../../calls/outcome.js";
import { outcomeOfError } from "../../calls/outcome.js";
import type { RunScope } from "../../calls/scopes.js";
import { withGrant } from "../../calls/scopes.js";
import { formerHandlerCallHash } from "../../compiler/format-1.js";
import type { PlannedAction } from "../../compiler/plan.js";
import { standaloneStep } from "../../compiler/plan.js";
import type { CallSettings, Target } from "../../compiler/target.js";
import { HANDLER_NOTE } from "../../journal/history.js";
import { isHandlerCall } from "../../journal/step-path.js";
import { keyWithRetake } from "../../journal/take-keys.js";
import { replaceCredentials } from "../../values/credential-names.js";
import { toData } from "../../values/data.js";
import { hashOf } from "../../values/hash.js";
import { invalidOption } from "../../workflow/define-steps.js";
import { defaultId } from "../../workflow/step-ids.js";
import type { Success } from "../outcomes.js";
import { nonSuccessOf } from "../outcomes.js";
import type { Position } from "../position.js";
import { inside, isolated } from "../position.js";
import { runStandalone } from "../run-step.js";
import type { StepExecution } from "../step-execution.js";
import { AnswerOrder } from "./answer-order.js";
import { planAgentCall, planToolCall } from "./plan-call.js";

const MAX_DEPTH = 64;

const never = (): Promise<never> => new Promise(() => {});
const withoutCredentials = (input: unknown): unknown => replaceCredentials(input, [], () => undefined);

export interface HandlerStart {
  readonly input: unknown;
  /** The time at which the handler started, by `performance.now()`. */
  readonly startedAt: number;
  /** Stops waiting for the handler. A handler is never told that one of its calls has paused. */
  suspend(): void;
}

/**
 * The calls that one run of a handler makes. Each call is a step, which a resume finds by its name and input, whatever
 * the order of the calls.
 */
export class HandlerCalls {
  private readonly position: Position;
  private readonly run: RunScope;
  private readonly counts = new Map<string, number>();
  private readonly pending = new Set<Promise<unknown>>();
  /** The calls that were paused or canceled. */
  private readonly suspensions: NonSuccess[] = [];
  /**
   * The prefix of the keys of the handler's recorded values. It depends on the input and the take, and survives an edit of the
   * function.
   */
  private readonly notePrefix: string;
  private readonly order: AnswerOrder;
  private ended = false;

  constructor(
    around: Position,
    private readonly execution: StepExecution,
    private readonly target: Target,
    private readonly start: HandlerStart,
  ) {
    const { safeName, origin, access } = target.agent;
    const { path } = execution;
    const onAgentCall = (name: string): void => {
      execution.calledAgents.add(name);
      around.onAgentCall?.(name);
    };
    this.run = around.run;
    this.position = withGrant(
      inside({ ...around, onAgentCall }, path, target),
      { label: `agent "${safeName}"`, origin },
      access,
    );

    const { journal } = this.run;
    const { history } = journal;
    const prefixFor = (input: unknown): string =>
      HANDLER_NOTE +
      keyWithRetake(hashOf([safeName, journal.secrets.forKey(input)]).slice(0, 16), execution.retakeId);
    this.notePrefix = prefixFor(start.input);
    const willBeReplayed = (id: string, failed: boolean): boolean =>
      failed
        ? history.attempts.hasHandledFailure(`${path}/${id}`)
        : history.currentResults.has(`${path}/${id}`) ||
          history.note(path, `${this.notePrefix} ${id}`) !== undefined;
    this.order = new AnswerOrder(
      journal,
      path,
      prefixFor(withoutCredentials(start.input)),
      start.startedAt,
      willBeReplayed,
    );
  }

  async record(name: string, make: () => unknown): Promise<unknown> {
    if (!isText(name) || typeof make !== "function")
      throw invalidOption("record takes a name and a function that gives the value.");
    if (this.ended) return never();

    const { journal, files } = this.run;
    const { path } = this.execution;
    const id = this.nextId(`record ${JSON.stringify(name)}`);
    const key = `${this.notePrefix} ${id}`;
    let recorded = journal.recall(path, key);
    if (!recorded) {
      try {
        recorded = { value: await files.keep(toData(await make(), `The value recorded as "${name}"`)) };
      } catch (error) {
        await this.order.turn(id, true);
        throw error;
      }
      // The value is on disk before the handler has it, since the handler may act on it outside the journal.
      await journal.commit({
        type: "step.noted",
        step: path,
        key,
        value: journal.encodeInput(recorded.value),
      });
    }
    await this.order.turn(id, false);
    return recorded.value;
  }

  tool(name: string, input: unknown): Promise<unknown> {
    return this.call(name, input, async () => {
      const declared = this.target.toolbox?.tools ?? [];
      const tool = declared.find((candidate) => candidate.name === name);
      if (tool) return planToolCall(this.run, tool, this.settingsFor(name));

      const hint =
        didYouMean(
          name,
          declared.map((candidate) => candidate.name),
        ) || " Add it to the agent's tools.";
      throw new DefinitionError(
        `Agent "${this.target.agent.safeName}" has not declared the tool "${name}".${hint}`,
        {
          code: "undeclared_tool",
        },
      );
    });
  }

  agent(name: string, input: unknown): Promise<unknown> {
    this.position.onAgentCall?.(name);
    return this.call(name, input, () => planAgentCall(this.run, name, this.settingsFor(name)));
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
        return planAgentCall(this.run, { ...agent, tags: [] }, this.settingsFor("model"));
      throw invalidOption(`Agent "${agent.safeName}" has neither a model nor an objective to call.`);
    });
  }

  /**
   * Waits for the calls in flight. It gives the pause or cancellation that suspended the handler, or else `outcome`.
   */
  async end(outcome: Success | NonSuccess): Promise<Success | NonSuccess> {
    this.ended = true;
    this.order.close();
    await Promise.allSettled(this.pending);

    const { path } = this.execution;
    const suspension = nonSuccessOf(this.position, this.suspensions);
    const unused = this.order.unasked.filter(isHandlerCall);
    if (!suspension && outcome.status === "succeeded" && unused.length > 0) {
      this.run.notice(
        `The handler of ${path} took another path than before, and did not use the answers to ${listOf(unused, 3)}. ` +
          "They stay in the run's journal. If it reads the time, a random number or the like, get that through context.record().",
        path,
      );
    }
    return suspension ?? outcome;
  }

  private async call(name: string, given: unknown, plan: () => Promise<PlannedAction>): Promise<unknown> {
    if (this.ended) return never();
    const input = toData(given === undefined ? {} : given, `The input of ${name}`);
    const id = this.nextId(this.baseIdOf(name, input));

    const running = this.runCall(id, input, plan).then((outcome) => {
      if (outcome.status === "paused" || outcome.status === "canceled") this.suspensions.push(outcome);
      return outcome;
    });
    this.pending.add(running);
    const outcome = await running.finally(() => this.pending.delete(running));

    if (outcome.status === "succeeded" || outcome.status === "failed")
      await this.order.turn(id, outcome.status === "failed");
    if (outcome.status === "succeeded") return toData(outcome.value, "The value");
    // Once the handler has ended, nobody may be left to catch a rejection.
    if (outcome.status === "failed" && !this.ended)
      throw new ReplicateAgentError(outcome.error.message, outcome.error);
    this.start.suspend();
    return never();
  }

  private async runCall(
    id: string,
    input: unknown,
    plan: () => Promise<PlannedAction>,
  ): Promise<Success | NonSuccess> {
    const { position, execution } = this;
    try {
      if (execution.path.split("/").length > MAX_DEPTH)
        throw new DefinitionError(`Agents have called each other more than ${MAX_DEPTH} deep.`, {
          code: "too_large",
        });

      // The files are copied now, since the handler may write to the same path again before the call reads it.
      const [kept] = await Promise.all([this.run.files.keep(input), execution.recordInputs(this.target)]);
      // The handler may catch a failure and go another way, so a resume must give it the same failure.
      const own = isolated(position, execution.path, position.failureHandling ?? "until_retried");
      return await runStandalone(own, standaloneStep(id, await plan()), kept);
    } catch (error) {
      return outcomeOfError(error);
    }
  }

  /** A call's credentials are no part of its id, so that the call is found again after a key has been replaced. */
  private baseIdOf(name: string, input: unknown): string {
    const { history, secrets } = this.run.journal;
    const idWith = (hash: string): string =>
      `${defaultId(String(name))}#${hash.replaceAll(/[-_]/g, "").slice(0, 8)}`;

    const former = idWith(formerHandlerCallHash(name, input));
    const path = `${this.execution.path}/${former}`;
    const isStored = history.hasSucceeded(path) || history.calls.hasAny(path) || history.hasNotes(path);
    return isStored ? former : idWith(hashOf([name, secrets.forKey(withoutCredentials(input))]));
  }

  /** Numbers the calls that ask for the same thing. */
  private nextId(base: string): string {
    const count = (this.counts.get(base) ?? 0) + 1;
    this.counts.set(base, count);
    const id = count === 1 ? base : `${base}-${count}`;
    this.order.ask(id);
    return id;
  }

  private settingsFor(name: string): CallSettings {
    return {
      location: { label: `the call of ${name}` },
      spreadsInput: true,
      allowEmpty: this.target.allowEmpty || undefined,
    };
  }
}
