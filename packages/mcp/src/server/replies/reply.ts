import type { CallToolResult } from "@modelcontextprotocol/server";
import { compact, errorInfo, filesIn, SecretRequiredError, textOf } from "@replicate-agent/engine";
import type { Needs } from "../calls/needs.js";
import type { Outcome } from "../calls/outcome.js";
import type { RunTool } from "../listing/run-tools.js";
import type { CommandFor } from "../options.js";
import { adviceFor, calling } from "./advice.js";
import { contentFor, withLinks } from "./files.js";

// Some clients show a model only the text, and some only the structured content, so each says everything.

/** In characters. */
const MAX_OUTPUT_LENGTH = 100_000;

export async function replyFor(
  outcome: Outcome,
  needs: Needs,
  commandFor: CommandFor,
): Promise<CallToolResult> {
  const { id, status, error, cost, offline } = outcome;
  if (status === "succeeded") return success(outcome, commandFor);
  const { message, next } = adviceFor(outcome, needs, commandFor);
  const unfinished = next === "runs_wait";
  return {
    content: [{ type: "text", text: message }],
    structuredContent: compact({
      id,
      status: unfinished ? "running" : status,
      message,
      next,
      error: unfinished ? undefined : error,
      cost,
      offline: offline || undefined,
    }),
    isError: status === "failed" || status === "canceled",
  };
}

/** For a call that was turned down. With an `id`, its run is as it was. */
export function refusal(thrown: unknown, id: string | undefined, retry: RunTool): CallToolResult {
  const error = errorInfo(thrown);
  const next = id === undefined || thrown instanceof SecretRequiredError ? undefined : retry;
  const message =
    thrown instanceof SecretRequiredError
      ? `Run ${id} needs its secret inputs, which are not stored. Repeat the call that began it, with the same arguments: that carries it on and pays nothing twice.`
      : `${error.message}\n${next ? `Once that is put right, ${calling(next, id)}.` : "This call started nothing and spent nothing."}`;
  return {
    content: [{ type: "text", text: message }],
    structuredContent: compact({ id, status: "refused", message, next, error }),
    isError: true,
  };
}

async function success(
  { id, status, value, text = textOf(value), cost, offline, notices = [] }: Outcome,
  commandFor: CommandFor,
): Promise<CallToolResult> {
  const output = withLinks(value);
  const isLong = Math.max(text.length, JSON.stringify(output ?? null).length) > MAX_OUTPUT_LENGTH;
  const shown = isLong ? text.slice(0, MAX_OUTPUT_LENGTH) : text;
  const notes = [
    ...notices,
    ...(isLong ? [`The output is cut short here. For all of it: ${commandFor("show", id)} --json`] : []),
    ...(offline ? ["The server is offline: models gave placeholders."] : []),
  ];
  const texts = [shown || "The run succeeded, with no output.", ...notes.map((note) => `Note: ${note}`)];
  return {
    content: [
      ...texts.map((part) => ({ type: "text" as const, text: part })),
      ...(await contentFor(filesIn(value))),
    ],
    structuredContent: compact({
      id,
      status,
      output: isLong ? shown : output,
      cost,
      offline: offline || undefined,
      notices: notes.length > 0 ? notes : undefined,
    }),
  };
}
