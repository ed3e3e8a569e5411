import type { JsonSchema } from "../json.js";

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
}

/** What a model says in one turn. With no `calls`, `text` is its answer. */
export interface ChatReply {
  readonly text: string;
  readonly calls: readonly ToolRequest[];
}

export interface ChatTurn {
  readonly text: string;
  readonly calls: readonly (ToolRequest & { readonly result: string })[];
}

/** The tools on offer, and the turns that have followed the call's input. */
export interface Chat {
  readonly tools: readonly ToolSpec[];
  readonly turns: readonly ChatTurn[];
}
