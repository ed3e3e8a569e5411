import type { JournalRecord, Json } from "@replicate-agent/engine";
import type { ApprovalAnswered, BudgetSnapshot, TraceParent } from "@replicate-agent/engine/internal";
import type { Digests } from "./digests.js";

// A run on a cluster has one log, in one order. Besides the journal's records it holds what the processes that work
// on a pass must tell each other. Those entries are stored too, but mean nothing once their pass has ended.

/** What workers need, besides the journal, to take a run as far as it will go. */
export interface SubmittedPass {
  readonly id: string;
  readonly workflow: string;
  readonly offline: boolean;
  /** What the submitter and the workers must define alike. A pass that format 1 began has none, and is finished unchecked. */
  readonly digests?: Readonly<Record<string, Digests>>;
  readonly loader: string;
  /** The ids of the workflow's top-level steps. */
  readonly steps: readonly string[];
  readonly input: Json;
  /** How many secrets the pass begins with. */
  readonly secrets: number;
  /** The environment variables that the submitter read for `secrets`, by name, with their values hidden. */
  readonly variables: Json;
  /** The shared copy of each of the submitter's files, by its own path. */
  readonly files: Json;
  /** The texts in the input that name one of those files, with its path. */
  readonly paths: Json;
  /** The models that the run's batch has pinned. */
  readonly pins: readonly (readonly [name: string, model: string])[];
  readonly purses: readonly BudgetSpec[];
  /** The most steps to have on workers at once. */
  readonly lanes: number;
  /** Whether a person is there to be asked. */
  readonly asks: boolean;
  readonly parent: TraceParent;
}

export type PassEntry =
  | { readonly type: "pass.began"; readonly pass: SubmittedPass }
  /** The pass ended, and begins anew because an answer came too late for it. */
  | { readonly type: "pass.again" }
  /** Never to be stored beyond the pass, nor to be sent to the cluster's server. */
  | { readonly type: "pass.secrets"; readonly texts: readonly string[] }
  | { readonly type: "pass.canceled" }
  | { readonly type: "pass.drained" }
  | { readonly type: "pass.halted"; readonly names: readonly string[] }
  /** The person who was asked has left the question open. */
  | { readonly type: "pass.declined"; readonly step: string }
  | { readonly type: "pass.event"; readonly event: Json }
  | { readonly type: "pass.entered"; readonly node: string }
  | NodeEnded
  | { readonly type: "pass.closed"; readonly stage: string }
  | { readonly type: "pass.ended"; readonly result: Json };

export interface NodeEnded {
  readonly type: "pass.left";
  readonly stage: string;
  readonly position: number;
  readonly isHeld: boolean;
  readonly outcome: Json;
  /** What its worker has noted since the last such entry, for the end of the pass. */
  readonly visited: readonly (readonly [step: string, wasReplayed: boolean])[];
  readonly waiting: Json;
  readonly reattached: readonly string[];
}

/** The id of the stage of a workflow's own steps. */
export const TOP_GRAPH_ID: string = "/";

export type LogEntry = JournalRecord | PassEntry;

export function isJournalRecord(entry: LogEntry): entry is JournalRecord {
  return !entry.type.startsWith("pass.");
}

/** A budget that workers keep together. Amounts are nanodollars. */
export interface BudgetSpec {
  readonly key: string;
  readonly label: string;
  readonly limit: number;
  /** What was spent or reserved before the workers began to count. It only grows. */
  readonly brought: number;
  /** The costs that had been measured by then. */
  readonly dearest?: BudgetSnapshot["dearest"];
}

/** A person's answer to a question, the news that they have left it open, or the order to start nothing new. */
export type PassSignal = ApprovalAnswered | Extract<PassEntry, { type: "pass.declined" | "pass.drained" }>;
