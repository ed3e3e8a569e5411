import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { compact, errorInfo, InputError, SecretRequiredError, textOf } from "@replicate-agent/engine";
import type { Outcome } from "../calls/outcome.js";
import type { ResumeRequirements } from "../calls/resume-requirements.js";
import type { RunTool } from "../listing/run-tools.js";
import type { CommandFor } from "../options.js";
import { adviceFor, callInstruction } from "./advice.js";
import { contentFor, distinctFiles, linkTo, withLinks } from "./files.js";
import {
  firstThatFit,
  jsonLength,
  MAX_NOTES_LENGTH,
  MAX_OUTPUT_LENGTH,
  MAX_REPLY_BYTES,
  MAX_TEXT_LENGTH,
  shortened,
  startOf,
  startOfValue,
} from "./limits.js";

// Some clients show a model only the text, and some only the structured content, so each says everything.

/** The room that is reserved for the note that says how many files have no link. */
const LAST_NOTE_LENGTH = 1000;

export async function replyFor(
  outcome: Outcome,
  requirements: ResumeRequirements,
  commandFor: CommandFor,
): Promise<CallToolResult> {
  const { id, status, error, cost, offline } = outcome;
  if (status === "succeeded") return success(outcome, commandFor);
  const advice = adviceFor(outcome, requirements, commandFor);
  const { next } = advice;
  const message = shortened(advice.message);
  const unfinished = next === "runs_wait";
  return {
    content: [{ type: "text", text: message }],
    structuredContent: compact({
      id,
      status: unfinished ? "running" : status,
      message,
      next,
      error: unfinished || !error ? undefined : { ...error, message: shortened(error.message) },
      cost,
      offline: offline || undefined,
    }),
    isError: status === "failed" || status === "canceled",
  };
}

/** Builds the reply to a call that was refused. If there is an `id`, that run has not been changed. */
export function refusal(thrown: unknown, id: string | undefined, retry: RunTool): CallToolResult {
  const info = errorInfo(thrown);
  const error = { ...info, message: shortened(info.message) };
  const next = id === undefined || thrown instanceof SecretRequiredError ? undefined : retry;
  const message =
    thrown instanceof SecretRequiredError
      ? `Run ${id} needs its secret inputs, which are not stored. Repeat the call that began it, with the same arguments: that carries it on and pays nothing twice.`
      : `${error.message}\n${next ? `Once that is put right, ${callInstruction(next, id)}.` : "This call started nothing and spent nothing."}`;
  return {
    content: [{ type: "text", text: message }],
    structuredContent: compact({ id, status: "refused", message, next, error }),
    isError: true,
  };
}

/** A redo that is refused names no next tool: the run is as it was, and a resume would not make the take. */
export function redoRefusal(thrown: unknown): CallToolResult {
  // Repeating the call that began a finished run would buy all of it again.
  const cause =
    thrown instanceof SecretRequiredError
      ? new InputError(
          "This server no longer has the run's secret inputs, so only a person can redo it, with the command runs redo.",
          { code: thrown.code },
        )
      : thrown;
  return refusal(cause, undefined, "runs_redo");
}

async function success(
  { id, status, value, text: wholeText, cost, offline, notices = [] }: Outcome,
  commandFor: CommandFor,
): Promise<CallToolResult> {
  const start = startOfValue(value, MAX_TEXT_LENGTH);
  const text = wholeText?.slice(0, MAX_TEXT_LENGTH) ?? textOf(start);
  const output = withLinks(start);
  const isLong = Math.max(jsonLength(text), jsonLength(output)) > MAX_OUTPUT_LENGTH;
  const shown = startOf(text, MAX_OUTPUT_LENGTH);
  const showCommand = `${commandFor("show", id)} --json`;
  const shownNotices = firstThatFit(notices.map(asNote), MAX_NOTES_LENGTH).length;
  const notes = [
    ...notices.slice(0, shownNotices),
    ...(shownNotices < notices.length ? [`${notices.length - shownNotices} more notes are left out.`] : []),
    ...(isLong ? [`The output is cut short here. For all of it: ${showCommand}`] : []),
    ...(offline ? ["The server is offline: models gave placeholders."] : []),
  ];
  const texts = (): ContentBlock[] => [
    { type: "text", text: shown || "The run succeeded, with no output." },
    ...notes.map(asNote),
  ];

  const files = distinctFiles(value);
  const links = firstThatFit(files.map(linkTo), MAX_TEXT_LENGTH - LAST_NOTE_LENGTH - jsonLength(texts()));
  if (links.length < files.length)
    notes.push(
      `Only ${links.length} of the ${files.length} files are linked. For all of them: ${showCommand}`,
    );
  const structuredContent = compact({
    id,
    status,
    output: isLong ? shown : output,
    cost,
    offline: offline || undefined,
    notices: notes.length > 0 ? notes : undefined,
  });
  const room = MAX_REPLY_BYTES - Buffer.byteLength(JSON.stringify([texts(), links, structuredContent]));
  return {
    content: [...texts(), ...(await contentFor(files.slice(0, links.length), room))],
    structuredContent,
  };
}

function asNote(note: string): ContentBlock {
  return { type: "text", text: `Note: ${note}` };
}
