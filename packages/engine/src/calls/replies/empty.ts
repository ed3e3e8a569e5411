import { filesIn, findLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { textInput } from "../../compiler/inputs/bind-previous.js";
import type { Target } from "../../compiler/target.js";
import { takesFiles } from "../../values/schema/shape.js";
import { isChatReply, type Reply } from "./reply.js";

type Inputs = Readonly<Record<string, unknown>>;

const LINK = /^(https?:\/\/|data:)/i;

/**
 * Describes an empty reply, for the error message. It gives nothing if the reply has content or may rightly be empty: a
 * model that was given a file may find nothing in it, and a list may have no items unless they were to be files.
 */
export function describeEmptyReply(target: Target, reply: Reply, input: Inputs): string | undefined {
  const { value, reasoning, truncated } = reply;
  const isFinalTurn = target.chat && isChatReply(value) && value.calls.length === 0;
  const answer = isFinalTurn ? value.text : value;
  if (target.allowEmpty || ![answer].flat().every(isBlank)) return undefined;
  if (expectsFile(target)) return "no file";
  if (Array.isArray(answer)) return undefined;
  if (reasoning) return "reasoning but no answer";
  return truncated || isOnlyPrompt(target, input) ? "an empty answer" : undefined;
}

function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (isText(value) && value.trim() === "");
}

function expectsFile({ agent: { outputType }, model }: Target): boolean {
  if (outputType) return outputType !== "text" && outputType !== "json";
  return takesFiles(model?.info.outputSchema ?? {});
}

function isOnlyPrompt({ model }: Target, input: Inputs): boolean {
  const schema = model?.info.inputSchema;
  const name = textInput({ schema, preset: [] }) ?? "prompt";
  const { [name]: prompt, ...others } = input;
  // A model with no input named `prompt` may take a link at its only text input.
  const links = findLeaves(name === "prompt" ? others : input, isText).filter((text) => LINK.test(text));
  return isText(prompt) && links.length === 0 && filesIn(input).length === 0;
}
