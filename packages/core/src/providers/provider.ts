import type { OutputType } from "../agents/metadata.js";
import type { ErrorInfo } from "../errors.js";
import type { FileValue, RemoteCopy } from "../file-value.js";
import type { Json, JsonSchema } from "../json.js";
import type { Chat } from "./chat.js";
import type { Quote } from "./quote.js";

/** What a provider knows of a model before calling it. Schemas hold no `$ref`. */
export interface ModelInfo {
  /** The model reference to call. A run keeps this reference across resumes, so it includes the version if possible. */
  readonly model: string;
  /** Changes when the model's behaviour may have changed. Part of the cache key. */
  readonly version?: string;
  readonly description?: string;
  /** `format: "uri"` marks a file input, and `format: "password"` a secret. */
  readonly inputSchema?: JsonSchema;
  /** Describes the value as the engine sees it, so joined tokens are a string. A mismatch never fails a call. */
  readonly outputSchema?: JsonSchema;
  /** The provider's `run` accepts `chat` for this model. For other models, the tools are described in the prompt. */
  readonly callsTools?: boolean;
  /** The provider bills the model by what it makes, and not by how long it runs. */
  readonly billedByOutput?: boolean;
  /** What the model seems to give, where the provider can tell. It is only used for warnings. */
  readonly outputType?: OutputType;
  /** The address of the model's web page, where a person can read its price. */
  readonly page?: string | undefined;
  readonly quote?: Quote | undefined;
  /** Why its price cannot be read just now. Under a budget its calls then pause, unless the user has priced them. */
  readonly quoteError?: string | undefined;
}

/** A model that a search has found. */
export interface ModelListing {
  /** The name that `describe` takes. */
  readonly model: string;
  readonly description?: string | undefined;
}

/** What a call used, as far as the provider reports it. */
export interface Usage {
  readonly outputs?: number;
  /** How long the model ran. */
  readonly seconds?: number;
  /** The length of the video or sound that the model made. */
  readonly outputSeconds?: number;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  /** How many of its quote's units the provider has billed. */
  readonly units?: number;
  /** What the call costs by its quote, if that takes more than the quote's `price`, as cached tokens and tiers do. */
  readonly usd?: number;
}

export interface CallRequest {
  readonly model: string;
  /** JSON values and files. */
  readonly input: Readonly<Record<string, unknown>>;
}

export interface NewFile {
  /** Only its extension is used. */
  readonly name?: string;
  readonly mediaType?: string;
  readonly remote?: RemoteCopy;
}

/** Streams bytes into the state folder. If `content` throws, the promise rejects and no file is left behind. */
export type SaveFile = (content: Uint8Array | AsyncIterable<Uint8Array>, file: NewFile) => Promise<FileValue>;

export interface Abortable {
  readonly signal: AbortSignal;
}

interface ProviderBase {
  readonly name: string;
  /** An offline provider answers for every agent, whatever provider the agent names. */
  readonly offline?: boolean;
  /** Larger input files are refused before anything is spent. */
  readonly maxFileBytes?: number;
  /** The account's rate limit, shared by all runs and workers. A start that would exceed the limit waits. */
  readonly startsPerMinute?: number | undefined;
  /**
   * The keys under which its models put what they have made, beside details such as a seed. An output with files under
   * just one of them binds to the next step as those files.
   */
  readonly mainKeys?: readonly string[];
  /** Gives the model that the user has given this name to. Giving the name to another is an edit of all that calls it. */
  aliasOf?(model: string): string | undefined;
  /** Finds up to `limit` models that fit some words, the best first. */
  search?(words: string, options: { readonly limit: number }): Promise<readonly ModelListing[]>;
  /**
   * Tests the provider's key and its connection for `doctor`, at no cost. It gives a few words on what it found, such as
   * "accepted for acme", or throws an error that says what to do.
   */
  doctor?(): Promise<string>;
  /** The environment variable from which it reads its key, so that `doctor` can say where the key came from. */
  readonly keyVariable?: string | undefined;
}

export interface RunRequest extends CallRequest, Abortable {
  readonly outputType?: OutputType;
  readonly outputSchema?: JsonSchema;
  /** Given only to a model that `callsTools`, and then `run` returns a `ChatReply`. */
  readonly chat?: Chat;
  readonly saveFile: SaveFile;
  /** Shows text as it arrives. */
  readonly onChunk: (text: string) => void;
  readonly reportUsage: (usage: Usage) => void;
  /**
   * Reports that the service is working on the request, for example when reasoning arrives. Like text and usage, a
   * report restarts the idle timeout, and a call that fails afterwards counts as charged.
   */
  readonly reportProgress: () => void;
  /** Says that the reply ended because it reached its token limit. */
  readonly reportTruncated: () => void;
  /** Adds to the reasoning that the service sends apart from its answer. It is kept beside the answer. */
  readonly reportReasoning?: (text: string) => void;
  /** Tells the user of something that does not fail the call, such as a setting that the model ignored. */
  readonly notice?: (message: string) => void;
}

/** A provider whose work ends with its request. A call cut short by a crash is made again. */
export interface RunProvider extends ProviderBase {
  run(request: RunRequest): unknown;
  describe?(model: string): Promise<ModelInfo>;
}

/** All that is needed to find a job again, from any process. It is journalled, so it holds no secret. */
export type JobHandle = { readonly id: string; readonly [detail: string]: Json };

export type JobResult =
  | {
      readonly status: "succeeded";
      readonly output: unknown;
      readonly usage?: Usage;
      /** The reply ended because it reached its token limit. */
      readonly truncated?: boolean;
      /** What the user should know about this output. */
      readonly notice?: string;
      /**
       * When the provider deletes the output's files, in milliseconds since the epoch. Absent if there can be no files.
       */
      readonly expiresAt?: number;
    }
  | {
      readonly status: "failed" | "canceled";
      readonly error: ErrorInfo;
      readonly usage?: Usage;
      /** Whether the provider may bill for the job all the same. */
      readonly charged: boolean;
    };

export type JobSuccess = Extract<JobResult, { status: "succeeded" }>;

export interface WaitContext extends Abortable {
  /** Absent when nobody wants text as it arrives. */
  readonly onChunk?: (text: string) => void;
  /** Says whether the job is still waiting for its model to start, so that the user can be told of a cold start. */
  readonly onStatus?: (status: "starting" | "running") => void;
}

export interface DownloadContext extends Abortable {
  readonly saveFile: SaveFile;
}

export interface CollectContext extends DownloadContext {
  /** The model that made the output, as `describe` named it. */
  readonly model: string;
  /** What the agent says that its output is. */
  readonly outputType?: OutputType | undefined;
}

/** A start whose reply never arrived. */
export interface LostStart {
  readonly model: string;
  /** When the request was sent, in milliseconds since the epoch, by the provider's `clock` or else this machine's. */
  readonly sentAt: number;
  /**
   * The id of the job that, according to the user, this start created. A provider that can read a job by its id should
   * consider only this job.
   */
  readonly job?: string | undefined;
}

/** A job that a lost start could have made. */
export interface CandidateJob {
  readonly id: string;
  /** The job is listed under another model name than the requested one, but may still belong to the requested model. */
  readonly hasUnfamiliarModel?: boolean;
}

export interface RecoverContext extends Abortable {
  /**
   * Returns true if a job's input is certainly the input that was sent. Pass `undefined` if the service no longer shows
   * the input. If the engine can neither accept the job nor rule it out, this returns false, and the run pauses unless
   * another job matches.
   */
  matches(input: Readonly<Record<string, unknown>> | undefined, job?: CandidateJob): boolean;
  /** Claims a job for this call. Returns false if another call has claimed the job. */
  claim(jobId: string): Promise<boolean>;
  /** Whether any call has claimed the job. */
  isClaimed(jobId: string): Promise<boolean>;
}

/**
 * A provider whose jobs outlive the process. Failures are `ProviderError`s, whose codes say what the engine does
 * next. Only `start` may create a job, and it sends its request once.
 */
export interface JobProvider extends ProviderBase {
  /** How long the output of a finished job can be fetched, in seconds. */
  readonly retention?: number;
  /** How long a new job can be missing from what `recover` sees, in seconds. Default 60. */
  readonly listDelay?: number | undefined;
  /** The time by the clock that dates the service's jobs, in milliseconds since the epoch. */
  clock?(): Promise<number>;
  describe(model: string): Promise<ModelInfo>;
  /** Gives the input as it will be sent, for instance with files uploaded. */
  prepare?(request: CallRequest, context: Abortable): Promise<CallRequest["input"]>;
  /** Takes no signal: an abandoned start could leave a job whose id nobody knows. */
  start(request: CallRequest): Promise<JobHandle>;
  /** Resolves when the job has ended. Aborting stops the wait and leaves the job running. */
  wait(handle: JobHandle, context: WaitContext): Promise<JobResult>;
  /** Resolves with the way the job ended, which may be a success. */
  cancel(handle: JobHandle): Promise<JobResult>;
  /**
   * Looks once for the job that a lost start created, and claims it. The engine calls this again until `listDelay` has
   * passed. A provider that cannot list live jobs must say so, by calling `matches(undefined)` before it returns
   * `undefined`, or by throwing `doubtful_job` if looking again cannot help.
   */
  recover(lost: LostStart, context: RecoverContext): Promise<JobHandle | undefined>;
  /** Returns the output with its files saved. If a provider has no `collect`, the job's output is used as it is. */
  collect?(result: JobSuccess, context: CollectContext): Promise<unknown>;
  /** Downloads a collected file again. Returns `undefined` if the link is dead or the provider does not serve it. */
  download?(remote: RemoteCopy, context: DownloadContext): Promise<FileValue | undefined>;
}

export type Provider = RunProvider | JobProvider;

export function hasJobs(provider: Provider): provider is JobProvider {
  return "start" in provider;
}
