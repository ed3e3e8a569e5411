import type { Json, JsonSchema } from "../json.js";

/**
 * Data that a service wants back on later turns, such as a signature of its reasoning. The engine journals the data and
 * returns it to the provider without reading it. The data is not part of a request's identity.
 */
export type ProviderData = Readonly<Record<string, Json>>;

/** The description of a tool that is sent to a model. */
export interface ToolSpec {
  /** The tool's name as `wireName` gives it, without dots. */
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

export interface ToolRequest {
  readonly id: string;
  readonly name: string;
  /** JSON, as the model wrote it. It may be malformed. */
  readonly arguments: string;
  readonly providerData?: ProviderData;
}

/** What a model says in one turn. With no `calls`, `text` is its answer. */
export interface ChatReply {
  readonly text: string;
  readonly calls: readonly ToolRequest[];
  readonly providerData?: ProviderData;
}

export interface ChatTurn {
  readonly text: string;
  readonly calls: readonly (ToolRequest & { readonly result: string })[];
  readonly providerData?: ProviderData;
}

/** The tools on offer, and the turns that have followed the call's input. */
export interface Chat {
  readonly tools: readonly ToolSpec[];
  readonly turns: readonly ChatTurn[];
}
