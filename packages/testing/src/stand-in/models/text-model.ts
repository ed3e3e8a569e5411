import type { ModelContext, ModelInput, StandInModel } from "../model.js";

export interface TextModelOptions extends Partial<StandInModel> {
  /** The whole reply. By default, a sentence followed by the prompt. */
  reply?(input: ModelInput, context: ModelContext): string | Promise<string>;
}

const SCHEMAS = {
  Input: {
    type: "object",
    title: "Input",
    required: ["prompt"],
    properties: {
      prompt: { type: "string", description: "What to answer.", "x-order": 0 },
      system_prompt: { type: "string", description: "How to behave.", "x-order": 1 },
      max_tokens: { type: "integer", minimum: 1, description: "The longest reply wanted.", "x-order": 2 },
      temperature: { type: "number", minimum: 0, maximum: 5, default: 0.7, "x-order": 3 },
      seed: { type: "integer", "x-order": 4 },
    },
  },
  Output: {
    type: "array",
    title: "Output",
    items: { type: "string" },
    "x-cog-array-type": "iterator",
    "x-cog-array-display": "concatenate",
  },
};

/** A language model that streams its reply as tokens and reports how many it read and wrote. */
export function textModel(name: string, options: TextModelOptions = {}): StandInModel {
  const { reply = defaultReply, ...overrides } = options;
  return {
    name,
    description: "A stand-in language model",
    schemas: structuredClone(SCHEMAS),
    async run(input, context) {
      const tokens = tokenize(await reply(input, context));
      context.metrics({
        input_token_count: tokenize([input.system_prompt, input.prompt].filter(Boolean).join(" ")).length,
        output_token_count: tokens.length,
      });
      return tokens;
    },
    ...overrides,
  };
}

function defaultReply({ prompt }: ModelInput): string {
  return `This is the stand-in's reply to the following prompt:\n\n${prompt}`;
}

/** Like real tokens, these keep a leading space or are only newlines, which exposes a client that trims tokens. */
function tokenize(text: string): string[] {
  return text.match(/\n+| ?\S+|\s/g) ?? [];
}
