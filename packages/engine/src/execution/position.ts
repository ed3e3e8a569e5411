import type { AgentMetadata, ErrorInfo, FileValue } from "@replicate-agent/core";
import type { Approvals } from "../calls/approvals.js";
import type { Router } from "../calls/routing/router.js";
import type { CallEnvironment } from "../calls/scopes.js";
import { type Flow, noSteps, type Scope, type StepView } from "../compiler/expression-scope.js";
import type { PlannedStep, Work } from "../compiler/plan.js";
import type { Calling } from "../compiler/target.js";
import type { StepEvent } from "../journal/events.js";
import type { Tolerance } from "../journal/records.js";
import type { Grant } from "../values/sandbox.js";
import type { Topology, Verdict } from "./scheduler.js";

/** What a step needs of its run, as seen from where the step is nested. */
export interface RunContext extends CallEnvironment {
  /** What goes before a step's id in its path, such as `scenes[2]/`. */
  readonly prefix: string;
  /** Set where the run goes on after a failure, which must then stand on a resume. */
  readonly tolerance: Tolerance | undefined;
  /** The access rules of the agents and pipelines around the step. */
  readonly grants: readonly Grant[];
  readonly cwd: string;
  readonly router: Router;
  readonly approvals: Approvals;
  /** Reads each local file once a run. */
  readonly openFile: (path: string) => FileValue;
  /** Whether anyone hears its events. */
  readonly isWatched: boolean;
  emit(event: StepEvent): void;
  /** Steps run steps, so the step runner is handed in and not imported. */
  runStep(run: RunContext, step: PlannedStep, arrival: Arrival): Promise<StepOutcome>;
  /** Resolves when no more of the stage's nodes can run. A cluster puts its own in place of the one that runs them here. */
  conduct(stage: Stage): Promise<void>;
  /** Hears of each registered agent that a handler inside calls, since a change to one makes the handler's value stale. */
  callsAgent(name: string): void;
  definitionOf(agent: string): string | undefined;
  /** Plans a call that a handler asks for. */
  planAgent(agent: string | AgentMetadata, calling: Calling): Promise<Work>;
}

/** One run of a graph, or of a list's items: all that is needed to have its nodes scheduled, here or elsewhere. */
export interface Stage {
  readonly run: RunContext;
  readonly topology: Topology;
  /** The most nodes to run at once. */
  readonly limit: number | undefined;
  /** Set if each node only runs a chain of this many steps. */
  readonly chain?: number;
  /** By position. A node reads its ancestors' here, and puts its own here. */
  readonly outcomes: (StepOutcome | undefined)[];
  runNode(run: RunContext, position: number): Promise<Verdict>;
}

/** What comes to a step. */
export interface Arrival {
  /** One for each incoming edge; `undefined` where the parent passed nothing on. */
  readonly flows: readonly (Flow | undefined)[];
  /** What a step with no parents gets. */
  readonly start: Flow;
  scope(flow: Flow): Scope;
}

export interface Success extends Partial<Omit<Flow, "value">> {
  readonly status: "succeeded";
  readonly value: unknown;
  /** The steps inside a loop or a parallel group, as later steps see them. */
  readonly inner?: Readonly<Record<string, StepView>>;
  readonly cached?: boolean;
}

export interface Stop {
  readonly status: "failed" | "paused" | "canceled";
  readonly error: ErrorInfo;
}

export type StepOutcome =
  | Success
  | Stop
  /** With no flow to pass on, the step's own edges are dead. */
  | { readonly status: "skipped"; readonly reason: string; readonly passes: Flow | undefined };

export function isStop(outcome: StepOutcome | undefined): outcome is Stop {
  return outcome !== undefined && "error" in outcome;
}

/** Gives the result of the first call again on every later one. */
export function once<T>(make: () => T): () => T {
  let made: { readonly value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The context of the steps inside the one at `path`. A failure among them halts them, and nothing outside. */
export function isolated(
  run: RunContext,
  path: string,
  tolerance: Tolerance | undefined,
  name: string = path,
): RunContext {
  return { ...run, prefix: `${path}/`, stops: run.stops.scoped(name), tolerance };
}

/** Runs a step that is in no graph, on this input. None of its text may name a local file. */
export async function runAlone(run: RunContext, step: PlannedStep, input: unknown): Promise<Success | Stop> {
  const start = { value: input, fromPerson: false };
  const scope = (flow: Flow): Scope => ({
    input,
    flow,
    locals: {},
    pathOf: () => undefined,
    secret: run.journal.secrets.variable,
    steps: noSteps,
  });
  return (await run.runStep(run, step, { flows: [], start, scope })) as Success | Stop;
}
