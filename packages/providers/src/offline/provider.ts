import { findLeaves, type RunProvider, type RunRequest } from "@replicate-agent/core";
import { exampleOf } from "./example.js";
import { placeholderFile } from "./media.js";

const LABEL = "offline placeholder";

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
    const { content, ...file } = placeholderFile(outputType, [`${LABEL} (${outputType})`, model, excerpt]);
    return saveFile(content, file);
  }
  const text = `[${LABEL}] Here ${model} would answer${excerpt ? `: "${excerpt}"` : "."}`;
  for (const word of text.split(/(?= )/)) onChunk(word);
  return text;
}
