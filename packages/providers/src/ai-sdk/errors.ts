import { ProviderError, ReplicateAgentError } from "@replicate-agent/core";
import { rootMessageOf } from "../http/errors.js";
import { quote } from "./keys.js";
import { classify, problemOf } from "./problem.js";

/** The SDK throws these while it builds a request. */
const REFUSED_BY_SDK =
  /^AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|LoadSetting|NoSuchModel|Download)Error$/;

/** Some packages throw a plain error for that. */
const UNSUPPORTED = /\b(do|does) not support\b|\bnot supported\b/;

/** The messages of these hold all of the data that could not be read, so they are never quoted. */
const UNREADABLE = /^AI_(JSONParse|TypeValidation|InvalidResponseData|EmptyResponseBody)Error$/;

/** The codes of failures that come before a request is written. A reset or another timeout can come after it. */
const NOT_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_INVALID_URL)$|CERT/;

/** An error that came inside a stream, or broke it off. */
export class StreamFailure extends Error {
  constructor(
    readonly reason: unknown,
    /** Whether the model had made anything by then. */
    readonly hadBegun: boolean,
  ) {
    super("The stream failed.");
  }
}

/**
 * Converts an error of the SDK to one whose code tells the engine what to do. The result has no `cause`, because the
 * SDK's errors hold the whole request.
 */
export function callError(error: unknown, label: string): ReplicateAgentError {
  if (ReplicateAgentError.isInstance(error)) return error;
  if (error instanceof StreamFailure) return streamError(error, label);
  const { name, message } = Object(error);
  if (name === "AI_LoadAPIKeyError")
    return new ProviderError(`${label} has no key: ${quote(message)}`, { code: "unauthenticated" });
  if (REFUSED_BY_SDK.test(name) || (name === "Error" && UNSUPPORTED.test(message)))
    return new ProviderError(`${label} cannot take this input: ${quote(message + issuesIn(error))}`, {
      code: "rejected",
    });
  return answerError(error, label, false) ?? noAnswer(error, label);
}

function streamError({ reason, hadBegun }: StreamFailure, label: string): ProviderError {
  // Once work has begun, the code must not say that nothing was started.
  const answer = hadBegun ? undefined : answerError(reason, label, true);
  if (answer) return answer;
  const problem = problemOf(reason);
  const { code } = classify(problem) ?? {};
  const detail = reason instanceof Error ? explanationOf(reason) : quote(problem.detail);
  return new ProviderError(`${label} broke off: ${detail}`, {
    code: code === "declined" ? code : "broken_reply",
    retryable: code !== "declined" && code !== "rejected",
    charged: true,
  });
}

/** Gives nothing if the error is not a service's refusal. */
function answerError(error: unknown, label: string, inStream: boolean): ProviderError | undefined {
  const problem = problemOf(error);
  const found = classify(problem);
  if (!found) return undefined;
  // The text of such an answer often quotes part of the key.
  if (found.code === "unauthenticated") return new ProviderError(`${label} refused the key.`, found);
  // Some packages give an error status to a stream that the service had accepted, and that then failed.
  const wasAccepted = inStream || problem.headers?.get("content-type")?.includes("event-stream") === true;
  const answered = problem.status === undefined ? "answered" : `answered ${problem.status}`;
  return new ProviderError(`${label} ${answered}: ${quote(problem.detail)}`, {
    ...found,
    charged: wasAccepted && found.code === "unavailable",
  });
}

function noAnswer(error: unknown, label: string): ProviderError {
  const chain = chainOf(error);
  const wasAnswered = chain.some(
    ({ name, statusCode }) => UNREADABLE.test(String(name)) || statusCode !== undefined,
  );
  return new ProviderError(`${label} gave no whole answer: ${explanationOf(error)}`, {
    code: wasAnswered ? "broken_reply" : "no_answer",
    retryable: true,
    charged: wasAnswered || !chain.some(({ code }) => NOT_CONNECTED.test(String(code))),
  });
}

function explanationOf(error: unknown): string {
  const isUnreadable = chainOf(error).some(({ name }) => UNREADABLE.test(String(name)));
  return isUnreadable
    ? "the reply is not in the form that its package expects."
    : quote(rootMessageOf(error));
}

/** Names the options that failed the SDK's validation, without their values. */
function issuesIn(error: unknown): string {
  const issues = chainOf(error).find((link) => Array.isArray(link.issues))?.issues ?? [];
  return (issues as { path?: unknown[]; message?: string }[])
    .map(({ path = [], message }) => `; ${path.join(".")}: ${message}`)
    .join("");
}

/** The error and its causes, outermost first. */
function chainOf(error: unknown): Record<string, unknown>[] {
  const chain: Record<string, unknown>[] = [];
  for (let link = error; link && !chain.includes(Object(link)); link = Object(link).cause)
    chain.push(Object(link));
  return chain;
}
