import type { JournalRecord, Json } from "@replicate-agent/engine";
import type { ApprovalAnswered, BudgetSnapshot, TraceParent } from "@replicate-agent/engine/internal";
import type { Digests } from "./digests.js";

// A run on a cluster has one ordered log. The log holds the journal's records, and also `pass.*` entries, by which
// the processes that work on a pass inform each other. Those entries are stored too, but mean nothing once their pass
// has ended. A pass lasts from the start or resume of a run until the run next stops. Entry types and field names are
// a released format, and must not be renamed.

/** What the workers need, besides the journal, to run a pass. */
export interface SubmittedPass {
  readonly id: string;
  readonly workflow: string;
  readonly offline: boolean;
  /**
   * The digests of the submitter's definitions, which the workers' definitions must match. A pass that was submitted
   * by an early release has no digests, and is finished without that check.
   */
  readonly digests?: Readonly<Record<string, Digests>>;
  /**
   * The name of the loader that read the submitter's definitions. Functions are only compared under the same loader.
   */
  readonly loader: string;
  /** The ids of the workflow's top-level steps. */
  readonly steps: readonly string[];
  readonly input: Json;
  /** How many secrets the pass begins with. */
  readonly secrets: number;
  /** The environment variables that the submitter read for `secrets`, by name, with their values hidden. */
  readonly variables: Json;
  /** The shared copy of each of the submitter's files, keyed by the file's path on the submitter. */
  readonly files: Json;
  /** The strings in the input that name one of those files, each with the file's path. */
  readonly paths: Json;
  /** The models that the run's batch has pinned. */
  readonly pins: readonly (readonly [name: string, model: string])[];
  /** The budgets that this run shares with other runs, such as the budget of its batch. */
  readonly purses: readonly BudgetSpec[];
  /** The concurrency limit: the most steps that may run on workers at once. */
  readonly lanes: number;
  /** Whether the submitter can put approval questions to a person. */
  readonly asks: boolean;
  readonly parent: TraceParent;
}

export type PassEntry =
  | { readonly type: "pass.began"; readonly pass: SubmittedPass }
  /** The pass paused for an answer that arrived too late to be used, so the pass starts again. */
  | { readonly type: "pass.again" }
  /** Secret values. They must not be stored beyond the pass, or sent to the Temporal server. */
  | { readonly type: "pass.secrets"; readonly texts: readonly string[] }
  | { readonly type: "pass.canceled" }
  | { readonly type: "pass.drained" }
  | { readonly type: "pass.halted"; readonly names: readonly string[] }
  /** The person who was asked has left the question open. */
  | { readonly type: "pass.declined"; readonly step: string }
  | { readonly type: "pass.event"; readonly event: Json }
  /** A worker has started a node. */
  | { readonly type: "pass.entered"; readonly node: string }
  | NodeEnded
  /** No more nodes of a graph run will run. `stage` is the id of the graph run. */
  | { readonly type: "pass.closed"; readonly stage: string }
  | { readonly type: "pass.ended"; readonly result: Json };

/** Records the outcome of one node. */
export interface NodeEnded {
  readonly type: "pass.left";
  /** The id of the graph run that contains the node. */
  readonly stage: string;
  /** The node's index in its graph. */
  readonly position: number;
  /** Whether the node did not succeed, so that the nodes after it must wait. */
  readonly isHeld: boolean;
  readonly outcome: Json;
  /**
   * The steps that the worker has visited since it last ended a node. The result of the pass is built from this field
   * and the next two.
   */
  readonly visited: readonly (readonly [step: string, wasReplayed: boolean])[];
  /** The approval requests that the worker has left open since it last ended a node. */
  readonly waiting: Json;
  /** The ids of the calls that the worker has waited for and that are still open. */
  readonly reattached: readonly string[];
}

/** The id of the graph run that contains a workflow's top-level steps. */
export const TOP_GRAPH_ID: string = "/";

export type LogEntry = JournalRecord | PassEntry;

export function isJournalRecord(entry: LogEntry): entry is JournalRecord {
  return !entry.type.startsWith("pass.");
}

/** Describes a budget that all workers share. Amounts are in nanodollars. */
export interface BudgetSpec {
  readonly key: string;
  readonly label: string;
  readonly limit: number;
  /** With `calls`, the amounts are numbers of calls. */
  readonly unit?: "calls" | undefined;
  /** The initial spend: what was spent or reserved before the workers began to count. It never decreases. */
  readonly brought: number;
  /** The highest cost of one call in each cost class, as measured before the workers began to count. */
  readonly dearest?: BudgetSnapshot["dearest"];
}

/**
 * What a client can signal to a running pass: a person's answer, the news that the person has left a question open,
 * or a request to start nothing new.
 */
export type PassSignal = ApprovalAnswered | Extract<PassEntry, { type: "pass.declined" | "pass.drained" }>;
