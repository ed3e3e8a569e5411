import type { CallPosition, RunScope } from "../calls/scopes.js";
import { timeoutOf } from "../calls/scopes.js";
import type { Tracer } from "../calls/tracer.js";
import type { PlannedStep } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import type { FailureHandling } from "../journal/records.js";
import type { Topology } from "../workflow/topology.js";
import type { StepOutcome } from "./outcomes.js";
import type { Verdict } from "./scheduler.js";
import { schedule } from "./scheduler.js";

/** A position in a run's graph: where a step is nested, and what the steps around it have decided for it. */
export interface Position extends CallPosition {
  /** What goes before a step's id in its path, such as `scenes[2]/`. */
  readonly prefix: string;
  /**
   * Set where failures are handled and the run goes on. A resume must then replay the same failure, or it would take
   * another path.
   */
  readonly failureHandling: FailureHandling | undefined;
  /** Resolves when no more of the graph's nodes can run. By default it runs them in this process. */
  readonly scheduleGraph: (graph: GraphRun) => Promise<void>;
  /**
   * It is called with each registered agent that a handler here calls, since an edit of that agent makes the enclosing
   * handlers stale.
   */
  readonly onAgentCall?: (name: string) => void;
  /** The id of the take that an enclosing step was asked for. The calls that it makes here belong to that take. */
  readonly retake?: string | undefined;
}

/** One run of a graph, or of a list's items. It has all that is needed to schedule its nodes, here or in other processes. */
export interface GraphRun {
  readonly position: Position;
  readonly topology: Topology;
  /** The most nodes to run at once. */
  readonly limit: number | undefined;
  /** The nodes are either steps, or items that each run a chain of this many steps. */
  readonly nodes: { readonly steps: readonly PlannedStep[] } | { readonly stepsPerItem: number };
  /** By index. A node reads the outcomes of its ancestors here, and puts its own here. */
  readonly outcomes: (StepOutcome | undefined)[];
  runNode(position: Position, index: number): Promise<Verdict>;
}

/** The position of a workflow's top-level steps. */
export function rootPosition(run: RunScope, tracer: Tracer | undefined): Position {
  const { cancellation, settings } = run;
  const { timeout, cache } = settings;
  return {
    run,
    cancellation,
    timeout,
    cache,
    tracer,
    grants: [],
    prefix: "",
    failureHandling: undefined,
    scheduleGraph,
  };
}

/** The position inside the step at `path`. The steps there inherit its `timeout` and `cache`. */
export function inside(position: Position, path: string, target: Target): Position {
  return {
    ...position,
    prefix: `${path}/`,
    timeout: timeoutOf(position, target),
    cache: target.cache ?? position.cache,
  };
}

/** A position under `path` where a failure halts the steps at that position, and none outside. */
export function isolated(
  position: Position,
  path: string,
  failureHandling: FailureHandling | undefined,
  name: string = path,
): Position {
  return {
    ...position,
    prefix: `${path}/`,
    cancellation: position.cancellation.child(name),
    failureHandling,
  };
}

function scheduleGraph({ position, topology, limit, runNode }: GraphRun): Promise<void> {
  const { halted } = position.cancellation;
  return schedule(topology, async (index) => (halted.aborted ? "halt" : runNode(position, index)), limit);
}
