import type { Quote } from "@replicate-agent/core";
import type { Tariff } from "./tariff.js";

/** The data set has no date of its own. The dependency is pinned, and a test compares this with its version. */
const DATA_SET = "@pydantic/genai-prices 0.1.13";

/** An allowance for the tokens that a host puts around the messages. */
const FRAMING_TOKENS = 200;

/** A picture's tokens depend on the model, and extra options can ask for more replies, more reasoning or a dearer tier. */
const UNBOUNDED_INPUTS = ["image", "extra_body", "provider_options"];

/** The quote of a language model. */
export function textQuote(tariff: Tariff): Quote {
  const quote = quoteOf(tariff, dearest(tariff, ["output_mtok"]));
  // xAI bills reasoning that its token limit does not cover, so no input bounds the cost of its models.
  if (tariff.host === "x-ai" || tariff.model.startsWith("x-ai/")) return quote;
  return { ...quote, estimate: (input) => estimate(tariff, input) };
}

/** The quote of an image model that is billed by tokens. No input says how many tokens a picture will take. */
export function imageQuote(tariff: Tariff): Quote {
  return quoteOf(tariff, dearest(tariff, ["output_mtok", "output_image_mtok"]));
}

function quoteOf(tariff: Tariff, output: number): Quote {
  const input = dearest(tariff, ["input_mtok"]);
  const steps = tariff.rates.flatMap(({ input_mtok: rate }) => (typeof rate === "object" ? rate.tiers : []));
  const firstStep = Math.min(...steps.map(({ start }) => start));
  const summary = [
    `$${input} per million input tokens and $${output} per million output tokens`,
    steps.length > 0 && `more above ${firstStep.toLocaleString("en-US")} input tokens`,
    tariff.rates.length > 1 && "less at some times of day",
  ];
  return {
    source: "dataset",
    asOf: DATA_SET,
    summary: summary.filter(Boolean).join(", "),
    price: { perMillionInputTokens: input, perMillionOutputTokens: output },
  };
}

/** No token is shorter than a byte, so the size of the messages bounds their tokens. */
function estimate(tariff: Tariff, input: Readonly<Record<string, unknown>>): number | undefined {
  const { prompt, system_prompt: system = "" } = input;
  const limits = [input.max_tokens, input.max_completion_tokens].filter((limit) => limit !== undefined);
  if (typeof prompt !== "string" || typeof system !== "string") return undefined;
  if (limits.length === 0 || !limits.every(isLimit)) return undefined;
  if (UNBOUNDED_INPUTS.some((name) => input[name] !== undefined)) return undefined;

  const tokens = Buffer.byteLength(prompt + system) + FRAMING_TOKENS;
  const inputRate = dearest(tariff, ["input_mtok", "cache_write_mtok"], tokens);
  const outputRate = dearest(tariff, ["output_mtok", "output_image_mtok"], tokens);
  return (
    (tokens * inputRate + Math.max(...limits) * outputRate) / 1e6 + dearest(tariff, ["requests_kcount"]) / 1e3
  );
}

function isLimit(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) > 0;
}

/** The highest of the named rates, at any time of day, for a call with up to this many input tokens. */
function dearest({ rates }: Tariff, names: readonly string[], inputTokens: number = 0): number {
  const figures = rates
    .flatMap((set) => names.map((name) => set[name] ?? 0))
    .flatMap((rate) =>
      typeof rate === "number"
        ? [rate]
        : [rate.base, ...rate.tiers.filter(({ start }) => inputTokens > start).map(({ price }) => price)],
    );
  return Math.max(...figures);
}
