import { findLeaves, type RunProvider, type RunRequest } from "@replicate-agent/core";
import { OUTPUT_COUNTS } from "@replicate-agent/core/internal";
import { exampleOf } from "./example.js";
import { placeholderFile } from "./media.js";

const LABEL = "offline placeholder";
const MAX_FILES = 100;

/** Answers for every model with a labelled placeholder, shaped by the agent's `outputType` and `outputSchema`. */
export function offline(): RunProvider {
  return { name: "offline", offline: true, run };
}

function run({ model, input, outputType = "text", outputSchema, onChunk, saveFile }: RunRequest): unknown {
  if (outputSchema) return exampleOf(outputSchema, `[${LABEL}]`);
  if (outputType === "json") return { placeholder: `[${LABEL}] ${model}` };
  // Only the prompt is quoted: offline, nothing says which other inputs are secret.
  const prompt = findLeaves(input.prompt, (leaf) => typeof leaf === "string")
    .join(" ")
    .replaceAll(/\s+/g, " ");
  const excerpt = prompt.length > 80 ? `${[...prompt.slice(0, 160)].slice(0, 80).join("")}…` : prompt;
  if (outputType !== "text") {
    const save = (kind: string): unknown => {
      const { content, ...file } = placeholderFile(outputType, [`${LABEL} (${kind})`, model, excerpt]);
      return saveFile(content, file);
    };
    const count = OUTPUT_COUNTS.map((name) => Number(input[name])).find((asked) => asked > 1);
    if (count === undefined) return save(outputType);
    const length = Math.min(count, MAX_FILES);
    return Promise.all(Array.from({ length }, (_, index) => save(`${outputType} ${index + 1}`)));
  }
  const text = `[${LABEL}] Here ${model} would answer${excerpt ? `: "${excerpt}"` : "."}`;
  for (const word of text.split(/(?= )/)) onChunk(word);
  return text;
}
