import type { JsonSchema } from "@replicate-agent/core";

/** The inputs that `aiSdk()`'s language models take too, so that a step can fall back from one provider to the other. */
export const CHAT_INPUTS: Readonly<Record<string, JsonSchema>> = {
  prompt: { type: "string", description: "The user's message." },
  system_prompt: { type: "string", description: "The system message." },
  image: {
    type: "array",
    items: { type: "string", format: "uri" },
    description: "A picture to show the model, or a list of them.",
  },
  max_tokens: { type: "integer", minimum: 1, description: "The longest reply, in tokens." },
  max_completion_tokens: {
    type: "integer",
    minimum: 1,
    description: "The longest reply with its reasoning, in tokens.",
  },
  temperature: { type: "number", minimum: 0 },
  top_p: { type: "number", minimum: 0, maximum: 1 },
  seed: { type: "integer" },
  stop: {
    anyOf: [{ type: "string" }, { type: "array", items: { type: "string" } }],
    description: "Text that ends the reply.",
  },
};
