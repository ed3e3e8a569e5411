import type { JsonSchema } from "../json.js";
import type { Access } from "../tools/access.js";
import type { ToolContext } from "../tools/tool.js";
import type { Typed } from "../types/typed.js";
import type { TypedSchema } from "./schema.js";

export const OUTPUT_TYPES = ["text", "json", "image", "audio", "video"] as const;
export type OutputType = (typeof OUTPUT_TYPES)[number];

/** Prices in US dollars. A call costs the sum of the parts that are set. */
export interface Price {
  readonly perOutput?: number;
  /** For each second that the model runs. */
  readonly perSecond?: number;
  /** For each second of video or sound that the model makes. */
  readonly perOutputSecond?: number;
  readonly perMillionInputTokens?: number;
  readonly perMillionOutputTokens?: number;
}

/**
 * What a handler can use while it runs. Calls made through this context are journalled: a handler that is resumed or
 * retried gets the recorded answers, in the order in which they first arrived, and pays nothing again.
 *
 * A call that fails rejects. A call that pauses the run never settles, and the handler starts over on a resume.
 */
export interface HandlerContext extends ToolContext {
  /** Calls one of the agent's declared tools. */
  callTool(name: string, input?: unknown): Promise<Untyped>;
  /** Calls a registered agent, or a model. */
  callAgent(name: string, input?: unknown): Promise<Untyped>;
  /** Does what the agent would do with no handler: asks its `model` or `objective`, with its prompt, tools and skills. */
  callModel(input: unknown): Promise<Untyped>;
  /** Journals what `make` gives, such as the time or a random number, so that a resumed handler gets the same value. */
  record<T>(name: string, make: () => T | Promise<T>): Promise<T>;
}

// biome-ignore lint/suspicious/noExplicitAny: without a typed schema, the caller says what the input is.
export type Untyped = any;

/** Turns an agent's input into the model's. */
export type PayloadBuilder<Input = Untyped> = (
  input: Input,
) => Record<string, unknown> | Promise<Record<string, unknown>>;

/** Does an agent's work itself, for free, and returns its value. */
export type Handler<Input = Untyped, Returned = unknown> = (
  input: Input,
  context: HandlerContext,
) => Returned;

/** Where a definition was written, for error messages and relative paths. */
export interface Origin {
  readonly file: string;
  readonly line: number;
  /** The line of each part of the definition, by its dotted path as written, such as `with.prompt`. */
  readonly lines: Readonly<Record<string, number>>;
}

/** What `agent()`, `AgentBuilder` and YAML all produce. `Input` is what its schema takes, and `Output` is its value. */
export interface AgentMetadata<Input = Untyped, Output = Untyped, Name extends string = string>
  extends Typed<Input, Output, Name> {
  readonly safeName: string;
  /** The first segment of a dotted name. */
  readonly module?: string;
  /** Absent only for an agent with a handler or an objective. A definition may write it as `provider:model`. */
  readonly model?: string;
  readonly provider: string;
  /** Defaults to the agent's name. When it has that default, listings show the model's own description instead. */
  readonly description: string;
  readonly tags: readonly string[];
  /** `false` turns live tokens off. Unset, text is streamed wherever the model can. */
  readonly supportsStreaming?: boolean;
  /** US dollars a call. */
  readonly estimatedCost?: number;
  readonly avgLatencyMs?: number;
  readonly price?: Price;
  /** Seconds for one attempt, after which its job is canceled. */
  readonly timeout?: number;
  /** Checks what the agent is given. */
  readonly inputSchema?: JsonSchema;
  /** The zod schema behind `inputSchema`, whose defaults and refinements also apply. */
  readonly inputParser?: TypedSchema;
  /** Sent to the model unless the step sets the same key. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** Fills the model's system input, or else goes before the prompt. */
  readonly systemPrompt?: string;
  readonly outputType?: OutputType;
  /** The model is asked for JSON of this shape, and its text is then parsed as such. */
  readonly outputSchema?: JsonSchema;
  /** Accepts an empty answer from the model, which might otherwise count as a failed attempt. Default false. */
  readonly allowEmpty?: boolean;
  /** A tag by which the router picks a model, for an agent that names none. */
  readonly objective?: string;
  /** With tools, skills or MCP servers and no handler, the agent runs a tool-calling loop on its model. */
  readonly tools?: readonly string[];
  /** Folders under `skills/`, each with a `SKILL.md`. */
  readonly skills?: readonly string[];
  readonly mcpServers?: readonly string[];
  /** The most model turns in the loop. Default 10. */
  readonly maxIterations?: number;
  /** What the handler's context may reach. This also narrows the access of the tools and agents that it calls. */
  readonly access?: Access;
  readonly buildPayload?: PayloadBuilder;
  readonly handler?: Handler;
  readonly origin?: Origin;
}
