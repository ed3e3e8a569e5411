import type { ErrorInfo, JobHandle, Json, OutputType, Usage } from "@replicate-agent/core";
import type { Pricing } from "../values/prices.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { RunStatus } from "../workflow/running/result.js";
import type { StepOutline } from "./outline.js";

/** Which call this is for the cache: what was asked, and the how-manieth time in the run. */
export interface CallKey {
  readonly request: string;
  readonly occurrence: number;
}

/** A run is revised when its row in a batch is edited. */
export interface RunCreated {
  readonly type: "run.created" | "run.revised";
  readonly input: Json;
  readonly cwd: string;
  /** What paths in the input are relative to, if not `cwd`. */
  readonly inputDir?: string;
  /** The inputs that its row leaves blank, which steps leave out. */
  readonly blanks?: readonly string[];
  /** Set when the run is one call, with no workflow. */
  readonly call?: LoneCall;
}

/** What these steps, and those inside them, have made so far no longer counts. */
export interface RunInvalidated {
  readonly type: "run.redrawn";
  readonly redo: string;
  /** Paths without rounds and items, such as `scenes/picture`. */
  readonly steps: readonly string[];
}

/** Only in the journal of a batch itself. */
export type BatchEntry =
  | { readonly type: "batch.opened"; readonly out: string; readonly key?: string; readonly encoding?: string }
  /** Rows seen for the first time: each one's identity, and its folder under `files/`. */
  | {
      readonly type: "batch.grew";
      readonly rows: readonly (readonly [string, string])[];
      /** Rows whose cells now read differently: the identity that each would have, and the one that it keeps. */
      readonly aliases?: readonly (readonly [string, string])[];
      /** New rows that are edits of earlier ones: the identity of each, and that of the row which it continues. */
      readonly continued?: readonly (readonly [string, string])[];
    }
  /** The redos that are not finished: from what was asked for to its id. */
  | { readonly type: "batch.redoing"; readonly redos: Readonly<Record<string, string>> }
  | { readonly type: "batch.wrote"; readonly sha256: string };

export type LoneCall =
  { readonly kind: "agent"; readonly agent: string } | { readonly kind: "tool"; readonly tool: string };

/** How long a failure that the run went on from stands: until a step around it is tried again, or always. */
export type FailureHandling = "until_retried" | "for_good";

export interface StepFailed {
  readonly type: "step.failed";
  readonly step: string;
  readonly error: ErrorInfo;
  readonly key?: string;
  readonly tolerance?: FailureHandling;
}

/** The step goes on to another attempt, of its own work (0) or its fallback's (1). */
export interface StepRetrying {
  readonly type: "step.retrying";
  readonly step: string;
  readonly key: string;
  readonly work: number;
  readonly attempt: number;
}

export interface StepRouted {
  readonly type: "step.routed";
  readonly step: string;
  readonly key: string;
  readonly attempt: number;
  readonly agent: string;
  readonly reason: string;
}

export interface ApprovalRequested {
  readonly type: "approval.requested";
  readonly step: string;
  /** Hash of what the person is shown. */
  readonly key: string;
  readonly question: Json;
}

export interface ApprovalAnswered {
  readonly type: "approval.answered";
  readonly step: string;
  readonly key: string;
  readonly approved: boolean;
  readonly pick?: number;
}

export interface StepDecided {
  readonly type: "step.decided";
  readonly step: string;
  /** Hash of the conditions and of the values that they read. */
  readonly key: string;
  /** The parents whose edges are live. */
  readonly live: readonly string[];
  /** Why the step does not run. */
  readonly skip?: string;
  /** What a skipped step passes on, if its edges have transformed it. */
  readonly passes?: Json;
}

export interface StepSucceeded {
  readonly type: "step.succeeded";
  readonly step: string;
  /** Hash of the definition and of the values that it read. */
  readonly key: string;
  readonly value: Json;
  readonly ms: number;
  /** Hashes of the local files that it read, by path. */
  readonly files?: Readonly<Record<string, string>>;
  /** The digests of the agents that its handler called, by name. */
  readonly calledAgents?: Readonly<Record<string, string>>;
  /** Format 1 stored those digests here, without the agents' tools. */
  readonly agents?: Readonly<Record<string, string>>;
}

/** Taken from a checkpoint, and never run again in this run. */
export interface StepRestored {
  readonly type: "step.restored";
  readonly step: string;
  readonly value?: Json;
  /** What a group shows of its members. */
  readonly group?: Json;
  readonly skip?: string;
}

/** Written, and synced, before each request that could start a job. */
export interface CallIntended {
  readonly type: "call.intended";
  readonly call: string;
  readonly step: string;
  readonly key: string;
  readonly attempt: number;
  readonly agent: string;
  readonly provider: string;
  readonly model: string;
  readonly input: Json;
  /** A hash for each input as sent, or `null` where the provider may not show it back unchanged. Only for jobs. */
  readonly sent?: Readonly<Record<string, string | null>>;
  /** When it was sent, by the provider's clock. */
  readonly sentAt?: number;
  readonly outputType?: OutputType;
  readonly sample: CallKey;
  readonly pricing: Pricing;
  readonly reserved: number;
}

/** A step whose key or path has changed takes over an earlier call with the same request. */
export interface CallMoved {
  readonly type: "call.moved";
  readonly call: string;
  readonly step: string;
  readonly key: string;
  readonly attempt: number;
}

/** What is kept beside a model's answer. */
export interface ReplyDetails {
  readonly reasoning?: string;
  /** The reply reached its token limit. */
  readonly truncated?: boolean;
}

export type CallEnded = {
  readonly type: "call.ended";
  readonly call: string;
  readonly model: string;
  readonly usage?: Usage;
  /** `null` is unpriced. */
  readonly cost: number | null;
  /** Under a budget, later calls of the model reserve at least this cost. */
  readonly measured?: boolean;
  /** It is a copy of a call in the run that this run continues, where its cost is counted. */
  readonly carried?: boolean;
} & (
  | ({ readonly status: "succeeded"; readonly value: Json } & ReplyDetails)
  | { readonly status: "failed" | "canceled"; readonly error: ErrorInfo }
);

export type JournalEntry =
  | RunCreated
  | RunInvalidated
  | BatchEntry
  /** The records before this one are copies of those of the run that this run continues. */
  | { readonly type: "run.continued"; readonly from: string }
  | { readonly type: "run.outlined"; readonly steps: readonly StepOutline[] }
  | { readonly type: "run.started"; readonly settings: RunSettings }
  | { readonly type: "model.pinned"; readonly name: string; readonly model: string }
  | StepDecided
  | StepSucceeded
  | StepRestored
  | StepFailed
  | StepRetrying
  | StepRouted
  /** What user code gave, kept because it might give something else on a resume. */
  | { readonly type: "step.noted"; readonly step: string; readonly key: string; readonly value: Json }
  | ApprovalRequested
  | ApprovalAnswered
  | CallIntended
  /** `inferred` marks a job that a search found. It may be another program's, so it is never canceled. */
  | {
      readonly type: "call.started";
      readonly call: string;
      readonly handle: JobHandle;
      readonly inferred?: boolean;
    }
  /** The job has succeeded, and its files are about to be fetched. Their links may outlast the provider's own record. */
  | { readonly type: "call.linked"; readonly call: string; readonly result: Json }
  /** A search could not tell whether the call made a job. Only the user can settle it by buying again. */
  | { readonly type: "call.doubted"; readonly call: string; readonly jobs: readonly string[] }
  /**
   * A result that is needed has lost a part: a file, named by its SHA-256, or a secret, named by its mark. Once the
   * user has had it discarded, the steps that gave it run anew.
   */
  | { readonly type: "result.damaged" | "result.discarded"; readonly part: string }
  /** The marks that hide an environment variable's value, by which a later pass finds it under another value. */
  | { readonly type: "secret.read"; readonly name: string; readonly marks: readonly string[] }
  /** The last intent started no job. */
  | { readonly type: "call.dropped"; readonly call: string; readonly reason: string }
  | CallMoved
  | ({
      readonly type: "call.cached";
      readonly step: string;
      readonly sample: CallKey;
      readonly key?: string;
    } & ReplyDetails)
  | CallEnded
  | {
      readonly type: "run.finished";
      readonly status: RunStatus;
      readonly output?: Json;
      readonly error?: ErrorInfo;
      /** The steps that wait for a person. */
      readonly waiting?: readonly string[];
      /** Steps that succeeded in an earlier pass, and that this one did not come to. */
      readonly passedOver?: readonly string[];
    };

export type RunFinished = Extract<JournalRecord, { type: "run.finished" }>;

export type JournalRecord = JournalEntry & { readonly at: number };
