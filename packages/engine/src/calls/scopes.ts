import { dirname, resolve } from "node:path";
import type { Access, FileValue } from "@replicate-agent/core";
import type PQueue from "p-queue";
import type { PlanCache } from "../compiler/plan-cache.js";
import type { Resolvers } from "../compiler/resolve.js";
import type { Target } from "../compiler/target.js";
import type { Journal } from "../journal/journal.js";
import type { RunStore } from "../journal/store.js";
import type { RunFiles } from "../values/run-files.js";
import type { Grant } from "../values/sandbox.js";
import type { RunEventBody } from "../workflow/running/events.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { StepProgress } from "../workflow/running/progress.js";
import type { SourceLocation } from "../workflow/source-location.js";
import type { Approvals } from "./approvals.js";
import type { Breakers } from "./breakers.js";
import type { Budget, SharedBudget } from "./budget.js";
import type { CallTable } from "./call-table.js";
import type { CancellationScope } from "./cancellation.js";
import type { Coordinator } from "./coordinator.js";
import type { Router } from "./routing/router.js";
import type { Tracer } from "./tracer.js";

// Code that runs a workflow has three scopes, each of which refers to the one that outlives it: the runtime, a run,
// and a position in the run's graph. `execution/position.ts` completes the third.

/** What all runs of one runtime share. */
export interface RuntimeScope extends Resolvers {
  readonly store: RunStore;
  readonly plans: PlanCache;
  /** Limits how many model and tool calls are in flight at once. */
  readonly slots: PQueue;
  readonly breakers: Breakers;
  readonly router: Router;
  /** The budgets that hold for several runs together. */
  readonly sharedBudgets: readonly SharedBudget[];
  /** Set while the runs are the rows of a batch, whose journal pins the models of them all. */
  readonly batchJournal?: Journal;
}

/** One run, for as long as this process works on one pass of it. */
export interface RunScope {
  readonly runtime: RuntimeScope;
  readonly id: string;
  readonly cwd: string;
  readonly settings: RunSettings;
  readonly journal: Journal;
  readonly files: RunFiles;
  readonly calls: CallTable;
  readonly budget: Budget;
  readonly approvals: Approvals;
  readonly cancellation: CancellationScope;
  readonly coordinator: Coordinator;
  /**
   * The paths of the steps that this pass has reached. The value is `true` if the step was replayed, along with all its
   * calls.
   */
  readonly visitedSteps: Map<string, boolean>;
  /** The ids of the calls that a step has made or reattached to in this pass. */
  readonly attendedCalls: Set<string>;
  /** Opens a local file. Each file is read and hashed once a pass. */
  readonly openFile: (path: string) => FileValue;
  /** It is unset if nobody listens. */
  readonly emit: ((event: RunEventBody | StepProgress) => void) | undefined;
  /** Tells the user something, once a run. */
  notice(message: string, step?: string): void;
}

/** The part of a position that a call needs: what the steps around it have decided for it. */
export interface CallPosition {
  readonly run: RunScope;
  readonly cancellation: CancellationScope;
  readonly timeout: number | undefined;
  readonly cache: boolean | undefined;
  /** The access rules of the agents and workflows around the position. */
  readonly grants: readonly Grant[];
  readonly tracer: Tracer | undefined;
  /** It is called for each call at this position that ends in this pass. `nanos` is `null` if the call is unpriced. */
  readonly onCallEnd?: (call: { readonly nanos: number | null; readonly ms: number }) => void;
}

/** Gives the shorter of a step's own timeout and the one that it inherits, if the user has set either. */
export function timeoutOf(position: CallPosition, { timeout }: Pick<Target, "timeout">): number | undefined {
  const shortest = Math.min(timeout ?? Infinity, position.timeout ?? Infinity);
  return shortest === Infinity ? undefined : shortest;
}

/** Narrows what the calls at a position may reach. Without access rules, it narrows nothing. */
export function withGrant<Where extends Pick<CallPosition, "run" | "grants">>(
  position: Where,
  owner: SourceLocation,
  access: Access | undefined,
): Where {
  if (!access) return position;
  const dir = owner.origin ? dirname(resolve(owner.origin.file)) : position.run.cwd;
  return { ...position, grants: [...position.grants, { owner: owner.label, access, dir }] };
}
