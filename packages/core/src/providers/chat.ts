import type { Json, JsonSchema } from "../json.js";

/**
 * What a service wants to be sent back on later turns, such as a signature of its reasoning. It is journalled, and
 * given to the provider unread. It is no part of what identifies a request.
 */
export type ProviderData = Readonly<Record<string, Json>>;

/** A tool as a model is told of it. */
export interface ToolSpec {
  /** The wire name. */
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
