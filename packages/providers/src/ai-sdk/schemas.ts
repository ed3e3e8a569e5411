import type { JsonSchema } from "@replicate-agent/core";

export const FILE: JsonSchema = { type: "string", format: "uri" };

/** The input schema of a model with one required input. Every kind of model also takes `provider_options`. */
export function inputSchema(required: string, properties: Readonly<Record<string, JsonSchema>>): JsonSchema {
  return {
    type: "object",
    required: [required],
    properties: {
      ...properties,
      provider_options: {
        type: "object",
        additionalProperties: { type: "object" },
        description: "The AI SDK's providerOptions, such as { openai: { reasoningEffort: low } }.",
      },
    },
  };
}
