import type { ErrorInfo, JobHandle, Json, OutputType, Usage } from "@replicate-agent/core";
import type { Pricing } from "../values/prices.js";
import type { RunEventBody } from "../workflow/running/events.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { RunResult, RunStatus, StepResult } from "../workflow/running/result.js";
import type { Copy } from "./copy.js";
import type { StepOutline } from "./outline.js";
import type { TakeChosen, TakeRequested } from "./take-records.js";

// These shapes are stored. A new record or optional field can be added; any other change needs a new format version
// and a migration in every durable store.
// Values are encoded by `values/codec.ts`, times are milliseconds since the epoch, and money is in nanodollars.

/** Identifies a call for the cache: the hash of its request, and which occurrence of that request it is in the run. */
export interface CallKey {
  readonly request: string;
  readonly occurrence: number;
}

/** A run is revised when its row in a batch is edited. */
export interface RunCreated {
  readonly type: "run.created" | "run.revised";
  readonly input: Json;
  readonly cwd: string;
  /** The folder that paths in the input are relative to, if it is not `cwd`. */
  readonly inputDir?: string;
  /** The inputs that the run's batch row leaves blank. Steps leave these inputs out. */
  readonly blanks?: readonly string[];
  /** Set when the run is one call, with no workflow. */
  readonly call?: LoneCall;
  /** The run was begun by `start()`, so `recover()` carries it on. */
  readonly managed?: boolean;
  /** The run's id was made from an idempotency key. */
  readonly keyed?: boolean;
}

/** Invalidates the results so far of these steps and of the steps inside them. Only an earlier release wrote it. */
export interface RunInvalidated {
  readonly type: "run.redrawn";
  readonly redo: string;
  /** Static paths, such as `scenes/picture`. */
  readonly steps: readonly string[];
}

/** These records appear only in a batch journal. */
export type BatchEntry =
  | {
      readonly type: "batch.opened";
      readonly out: string;
      readonly key?: string;
      readonly encoding?: string;
      /** The identities of the earlier rows that this pass no longer has. */
      readonly absent?: readonly string[];
    }
  /** Rows seen for the first time: each one's identity, and its folder under `files/`. */
  | {
      readonly type: "batch.grew";
      readonly rows: readonly (readonly [string, string])[];
      /**
       * Pairs for rows whose cells now read differently: the identity that the row would have, and the one that it
       * keeps.
       */
      readonly aliases?: readonly (readonly [string, string])[];
      /** New rows that are edits of earlier ones: the identity of each, and that of the row which it continues. */
      readonly continued?: readonly (readonly [string, string])[];
    }
  | {
      readonly type: "batch.redoing";
      /** The unfinished redos, as a map from the hash of each request to the redo's id. */
      readonly redos: Readonly<Record<string, string>>;
      /** What each of them is to redo, by its id. An earlier release did not record this. */
      readonly requests?: Readonly<Record<string, BatchRedoRequest>>;
    }
  /** All that a row's run now has in the batch's folder. */
  | { readonly type: "batch.copied"; readonly run: string; readonly copies: readonly Copy[] }
  | { readonly type: "batch.wrote"; readonly sha256: string };

export interface BatchRedoRequest {
  readonly step: string;
  /** The keys of the rows. Without it, every row is meant. */
  readonly only?: readonly string[] | undefined;
}

export type LoneCall =
  { readonly kind: "agent"; readonly agent: string } | { readonly kind: "tool"; readonly tool: string };

/** How long a handled failure is replayed: until a step around it is retried, or forever. */
export type FailureHandling = "until_retried" | "for_good";

export interface StepFailed {
  readonly type: "step.failed";
  readonly step: string;
  readonly error: ErrorInfo;
  readonly key?: string;
  readonly tolerance?: FailureHandling;
}

/** The step begins another attempt. `work` is 0 for the step's own action, and 1 for its fallback. */
export interface StepRetrying {
  readonly type: "step.retrying";
  readonly step: string;
  readonly key: string;
  readonly work: number;
  readonly attempt: number;
  /** On a fallback's first attempt, the action that has failed. Format 1 did not record it. */
  readonly replaces?:
    | { readonly id: string; readonly keys: readonly string[]; readonly fingerprint: string }
    | undefined;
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
  /** The paths of the steps whose takes are being judged. */
  readonly judges?: readonly string[] | undefined;
  /** The paths of the steps of which a rejection asks for a new take. */
  readonly redo?: readonly string[] | undefined;
}

export interface ApprovalAnswered {
  readonly type: "approval.answered";
  readonly step: string;
  readonly key: string;
  readonly approved: boolean;
  readonly pick?: number;
  readonly note?: string;
  /**
   * The id of the request that brought the answer. Several requests may be on their way at once, so such an answer
   * counts only if its question is still open.
   */
  readonly request?: string;
}

export interface StepDecided {
  readonly type: "step.decided";
  readonly step: string;
  /** Hash of the conditions and of the values that they read. */
  readonly key: string;
  /** The parents whose edges carry a value to the step. */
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
  /** For a tool, a hash of the tool and of its input. */
  readonly fingerprint?: string | undefined;
  /** Format 1 stored those digests here, without the agents' tools. */
  readonly agents?: Readonly<Record<string, string>>;
}

/** A step's result that was taken from a checkpoint. The step never runs again in this run. */
export interface StepRestored {
  readonly type: "step.restored";
  readonly step: string;
  readonly value?: Json;
  /** A group's members, and the steps that it exposes. */
  readonly group?: Json;
  readonly skip?: string;
}

/**
 * Items have come back to a list, in which others have since taken their numbers. Each gets a new number, and a copy of
 * all that was made and answered under its old one.
 */
export interface ItemsReturned {
  readonly type: "items.returned";
  readonly step: string;
  readonly items: readonly (readonly [from: number, to: number])[];
}

/** An edit has changed the ids of these steps. All earlier records are read as if the steps had always had the new ones. */
export interface StepsRenamed {
  readonly type: "steps.renamed";
  readonly ids: readonly (readonly [staticPath: string, newId: string])[];
}

/** A pure tool has made files from this input. */
export interface FilesMade {
  readonly type: "files.made";
  readonly tool: string;
  readonly input: Json;
  /** The hash of each file in its result, in order, or `null` for one that it only passed on. */
  readonly files: readonly (string | null)[];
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
  /**
   * A hash of each input as it was sent, or `null` if the provider may not echo the input unchanged. It is set only for
   * jobs.
   */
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
  /** The cost is `null` if the call is unpriced. */
  readonly cost: number | null;
  /** Without it, the cost is the estimate that the call reserved. */
  readonly basis?: "billed" | "computed" | undefined;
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
  | {
      readonly type: "run.continued";
      readonly from: string;
      /** Whether the answers that people gave in that run hold for this one. */
      readonly keepsAnswers: boolean;
    }
  | { readonly type: "run.outlined"; readonly steps: readonly StepOutline[] }
  /**
   * `recovered` marks a pass that nobody asked for, since it only carries on one that was cut short. `managed` marks one
   * that the HTTP API was asked for.
   */
  | {
      readonly type: "run.started";
      readonly settings: RunSettings;
      readonly recovered?: boolean;
      readonly managed?: boolean;
    }
  /** An event that a listener was told, and that no other record implies. It has no effect on the run. */
  | { readonly type: "run.announced"; readonly event: RunEventBody }
  | { readonly type: "model.pinned"; readonly name: string; readonly model: string }
  | StepDecided
  | StepSucceeded
  | StepRestored
  | StepFailed
  | StepRetrying
  | StepRouted
  /** The step's result no longer holds, and the pass stopped before the step had a new one. */
  | { readonly type: "step.outdated"; readonly step: string }
  | FilesMade
  | ItemsReturned
  | StepsRenamed
  | TakeRequested
  | TakeChosen
  /** A value from user code. It is kept because the code might give another value on a resume. */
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
  /**
   * A search could not tell whether the call started a job. Only the user can decide to adopt a job or to buy again.
   */
  | { readonly type: "call.doubted"; readonly call: string; readonly jobs: readonly string[] }
  /**
   * A result that is needed has lost a part: a file, named by its SHA-256, or a secret, named by its mark. Once the
   * user has chosen to discard the result, the steps that produced it run again.
   */
  | { readonly type: "result.damaged" | "result.discarded"; readonly part: string }
  /**
   * The marks that hide an environment variable's value. A later pass uses them to substitute the variable's new value.
   */
  | { readonly type: "secret.read"; readonly name: string; readonly marks: readonly string[] }
  /** The call's latest `call.intended` record started no job. */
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
      /** The pass was told to stop, so it may not have gone as far as it could. */
      readonly cutShort?: boolean;
      /** The id and the status of the result's `output`. */
      readonly last?: Pick<StepResult, "id" | "status">;
      /** The top-level steps that ran and did not succeed. */
      readonly stopped?: readonly Pick<StepResult, "id" | "status" | "error">[];
      readonly skipped?: RunResult["skipped"];
    };

export type RunFinished = Extract<JournalRecord, { type: "run.finished" }>;

export type JournalRecord = JournalEntry & { readonly at: number };
