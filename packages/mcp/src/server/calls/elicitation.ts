import { randomUUID } from "node:crypto";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
} from "@modelcontextprotocol/server";
import { type Answer, type ApprovalRequest, textOf } from "@replicate-agent/engine";
import { MAX_MESSAGE_LENGTH, startOfValue } from "../replies/limits.js";
import { describeTake } from "../replies/takes.js";
import type { ClientRequest } from "./client-request.js";
import type { TrackedRun } from "./runs.js";

// Answers arrive in parts of the protocol that the client's application fills in, never in a tool's arguments.

const ANSWER_TIMEOUT_MS = 10 * 60_000;
const FORM = "approval";

export interface Answered {
  readonly tracked: TrackedRun;
  readonly question: ApprovalRequest;
  /** Absent if the person dismissed the question. */
  readonly answer: Answer | undefined;
}

/** The questions that were sent as results, by the unguessable state that comes back with an answer. */
const pending = new Map<string, Omit<Answered, "answer">>();

export function canAsk({ server, era, context }: ClientRequest): boolean {
  const envelope: Record<string, unknown> = context.mcpReq.envelope ?? {};
  const declared = era === "modern" ? envelope[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities();
  const elicitation = (declared as ClientCapabilities | undefined)?.elicitation;
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Before the 2026 protocol, the server asks while the call waits. */
export async function askNow(
  { context }: ClientRequest,
  question: ApprovalRequest,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const options = { signal, timeout: ANSWER_TIMEOUT_MS, relatedRequestId: context.mcpReq.id };
  const response = await context.mcpReq.elicitInput(formFor(question), options).catch(() => undefined);
  return response && answerFrom(question, response);
}

/** From the 2026 protocol, the question is the call's result, and the client repeats the call with the answer. */
export function askInResult(tracked: TrackedRun, question: ApprovalRequest): InputRequiredResult {
  const requestState = randomUUID();
  pending.set(requestState, { tracked, question });
  setTimeout(() => pending.delete(requestState), ANSWER_TIMEOUT_MS).unref();
  return inputRequired({ inputRequests: { [FORM]: inputRequired.elicit(formFor(question)) }, requestState });
}

/** Returns the answer that this request carries, if the request follows a question from `askInResult`. */
export function answerInRequest({ context: { mcpReq } }: ClientRequest): Answered | undefined {
  const state = String(mcpReq.requestState());
  const asked = pending.get(state);
  pending.delete(state);
  const response = inputResponse(mcpReq.inputResponses, FORM);
  return (
    asked && {
      ...asked,
      answer: response.kind === "elicit" ? answerFrom(asked.question, response) : undefined,
    }
  );
}

/** The question in full, as a person should see it. */
export function describeQuestion(request: ApprovalRequest): string {
  const {
    message,
    choices,
    files = [],
    takes = [],
    choiceTakes = [],
    redo,
    tool,
    arguments: input,
  } = request;
  const judged = choices?.flatMap((choice, at) => [
    `${at + 1}. ${textOf(startOfValue(choice, MAX_MESSAGE_LENGTH))}`,
    ...(choiceTakes[at] ?? []).flatMap(describeTake).map((line) => `   ${line}`),
  ]) ?? [...files.map((path) => `File: ${path}`), ...takes.flatMap(describeTake)];
  return [
    message,
    ...(tool ? [`Arguments: ${JSON.stringify(input)}`] : []),
    ...judged,
    ...(redo === undefined
      ? []
      : [`A rejection buys a new take of ${redo}, and may have a note on what should change.`]),
  ].join("\n");
}

function formFor(question: ApprovalRequest): ElicitRequestFormParams {
  const count = question.choices?.length;
  const pick = { type: "integer", title: "Which one", minimum: 1, maximum: count } as const;
  const note = { type: "string", title: "If not, what should change" } as const;
  return {
    mode: "form",
    message: describeQuestion(question),
    requestedSchema: {
      type: "object",
      // A client that accepts every form without showing it has not approved.
      properties: {
        approve: { type: "boolean", title: "Approve" },
        ...(count && { pick }),
        ...(question.redo !== undefined && { note }),
      },
      required: count ? ["approve", "pick"] : ["approve"],
    },
  };
}

function answerFrom(
  { redo }: ApprovalRequest,
  { action, content }: { action: string; content?: Record<string, unknown> },
): Answer | undefined {
  // A client that declines every form would otherwise buy takes without end.
  if (action === "decline") return redo === undefined ? { approved: false } : undefined;
  if (action !== "accept" || typeof content?.approve !== "boolean") return undefined;
  if (content.approve) return { approved: true, pick: content.pick as number | undefined };
  return { approved: false, note: (typeof content.note === "string" && content.note.trim()) || undefined };
}
