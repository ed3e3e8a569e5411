import { type JsonSchema, ReplicateAgentError } from "@replicate-agent/core";
import { excerpt } from "@replicate-agent/core/internal";
import { textOf } from "../text.js";
import { forValidation } from "./conform.js";
import { closedSpans, endsInsideJson, parseJson, parseNearJson } from "./repair-json.js";
import { violation } from "./validate.js";

/** What a model is told, after its prompt, when its answer must fit a schema. */
export function jsonInstruction(schema: JsonSchema): string {
  return `Answer with one JSON value and nothing else. It must fit this JSON Schema: ${JSON.stringify(schema)}`;
}

/** Finds the value that fits `schema`: the answer itself, or JSON in its text, with or without a code fence. */
export function readStructured(answer: unknown, schema: JsonSchema): unknown {
  const isCutOff = typeof answer === "string" && parseJson(answer).length === 0 && endsInsideJson(answer);
  // If the last JSON is cut off, any complete JSON before it is a draft or an example, and not the answer.
  const candidates = isCutOff ? [] : typeof answer === "string" ? nearJsonIn(answer) : [answer];
  let problem = isCutOff ? "its JSON is cut off." : undefined;

  for (const candidate of candidates) {
    const reason = violation(forValidation(candidate, schema), schema);
    if (reason === undefined) return candidate;
    problem ??= reason;
  }
  if (schema.type === "string" && violation(answer, schema) === undefined) return answer;

  throw new ReplicateAgentError(
    `The answer does not fit the output schema: ${problem ?? "it holds no JSON."} It was: ${excerpt(textOf(answer), 500)}`,
    { code: "output_mismatch", retryable: true },
  );
}

/** The JSON values in a text, last first, since models show examples and drafts before their answer. */
export function jsonIn(text: string): unknown[] {
  return valuesIn(text, parseJson, bracketed);
}

/** Like `jsonIn`, but also finds values that are nearly JSON. */
export function nearJsonIn(text: string): unknown[] {
  return valuesIn(text, parseNearJson, closedSpans);
}

function valuesIn(
  text: string,
  parse: (text: string) => unknown[],
  spansOf: (text: string) => string[],
): unknown[] {
  const whole = parse(text);
  if (whole.length > 0) return whole;
  const fenced = text.split(/```(?:json)?/i).filter((_, index) => index % 2 === 1);
  const found = fenced.flatMap(parse);
  return (found.length > 0 ? found : spansOf(text).flatMap(parse)).reverse();
}

/**
 * Finds the outermost balanced `{…}` and `[…]` spans. Spans inside an unclosed bracket are ignored, since a fragment is
 * not an answer. Stored turns of tool loops are read with this function, so its results must never change.
 */
function bracketed(text: string): string[] {
  const spans: string[] = [];
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index += 1) {
    const character = text[index];
    if (inString) {
      if (character === "\\") index += 1;
      else inString = character !== '"';
    } else if (character === "{" || character === "[") {
      if (depth++ === 0) start = index;
    } else if (depth > 0 && (character === "}" || character === "]")) {
      if (--depth === 0) spans.push(text.slice(start, index + 1));
    } else inString = depth > 0 && character === '"';
  }
  return spans;
}
