import { compact, findLeaves, type JobResult, type JobSuccess, type Usage } from "@replicate-agent/core";
import type { Prediction } from "./replies.js";

/** Seconds for which Replicate keeps a prediction's input, output and files. */
export const RETENTION: number = 3600;

/** What must be known about a model to interpret its prediction. These fields are stored in the job's handle. */
export type ModelTraits = {
  /** The output is text, so a list of strings is tokens to join. */
  readonly text: boolean;
  /** The model's schema does not say what the output is. */
  readonly untyped: boolean;
  readonly tokenLimit: number | null;
  readonly billsFailures: boolean;
};

export type PredictionSuccess = JobSuccess & {
  /**
   * The strings in the input. A link from the input that comes back in the output is not a file that the model made.
   */
  readonly echoes?: readonly string[];
};

/** Stands for an output that Replicate has deleted. */
export const REMOVED: symbol = Symbol("removed");

/**
 * The error codes that a retry cannot fix: out of memory, an empty webhook, an error on start, and sensitive content.
 */
const NOT_RETRYABLE = /\b(E1001|E4875|E9243|E005)\b/;

/** The ways in which models say that a safety filter stopped them. Most give no code. */
const DECLINED = new RegExp(
  [
    "\\bE005\\b",
    "\\bnsfw\\b",
    "flagged (as|by|for)",
    "(sensitive|inappropriate|unsafe|harmful|prohibited|explicit)[ _-]?content",
    "content[ _-]?(polic|filter|moderat)",
    "(request|prompt|input|output|image) (was )?moderated",
    "moderation[ _](blocked|check|system)",
    "safety[ _](filter|system|polic|guideline|setting|reason|violation)",
    "(image|blocked by|blocked for|due to)[ _]safety",
    "responsible AI",
    "(usage|community) (polic|guideline)",
  ].join("|"),
  "i",
);

/** Returns how a prediction ended, or `undefined` if it is still going. Only the status decides, never the output. */
export function resultOf(
  prediction: Prediction,
  traits: ModelTraits,
  clockSkewMs: number,
): JobResult | undefined {
  const { id, status } = prediction;
  const usage = usageOf(prediction.metrics ?? {});
  if (status === "succeeded") {
    const createdAt = Date.parse(prediction.created_at ?? "") - clockSkewMs || Date.now();
    const truncated = traits.tokenLimit !== null && (usage.outputTokens ?? 0) >= traits.tokenLimit;
    const output = prediction.data_removed ? REMOVED : (prediction.output ?? null);
    // What a language model writes is text, even if it is all one link.
    if (isTokens(output, traits, usage)) return { status, output: output.join(""), usage, truncated };
    const echoes = findLeaves(prediction.input, (leaf) => typeof leaf === "string");
    const success: PredictionSuccess = {
      status,
      output,
      usage,
      truncated,
      expiresAt: createdAt + RETENTION * 1000,
      echoes,
    };
    return success;
  }
  if (status === "failed") {
    const { error } = prediction;
    const reason = typeof error === "string" ? error : error ? JSON.stringify(error) : "no reason was given";
    const message = `Prediction ${id} failed: ${reason}`;
    const charged = traits.billsFailures || Boolean(prediction.deployment);
    return {
      status,
      usage,
      charged,
      // A filter that judges the output may accept another attempt's output, so a step's own retries still apply.
      error: {
        code: "prediction_failed",
        message,
        retryable: !NOT_RETRYABLE.test(reason),
        ...(DECLINED.test(reason) && { declined: true }),
      },
    };
  }
  if (status !== "canceled" && status !== "aborted") return undefined;
  const message = `Prediction ${id} was ${status === "aborted" ? "aborted before it began" : "canceled"}.`;
  const error = { code: `prediction_${status}`, message, retryable: status === "aborted" };
  return {
    status: "canceled",
    usage,
    charged: status === "canceled" || traits.billsFailures === true,
    error,
  };
}

function isTokens(
  output: unknown,
  { text, untyped }: ModelTraits,
  { outputTokens }: Usage,
): output is string[] {
  const isText = text || (untyped && outputTokens !== undefined);
  return isText && Array.isArray(output) && output.every((item) => typeof item === "string");
}

function usageOf(metrics: Readonly<Record<string, unknown>>): Usage {
  const first = (...names: string[]): number | undefined =>
    names.map((name) => Number.parseFloat(String(metrics[name]))).find((value) => value >= 0);
  return compact({
    outputs: first("image_count", "image_output_count"),
    seconds: first("predict_time"),
    outputSeconds: first("video_output_duration_seconds", "audio_output_duration_seconds"),
    inputTokens: first("input_token_count", "token_input_count"),
    outputTokens: first("output_token_count", "token_output_count"),
  });
}
