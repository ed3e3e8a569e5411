import type { APIError, OpenAI } from "openai";
import { httpFetch } from "../http/fetch.js";
import type { Settings } from "./settings.js";

/** The longest that a timer can be. The client's own limit cannot be turned off, and would be ten minutes. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** A client that sends each request once, to `baseUrl` alone, with nothing from the environment. */
export async function openClient({ baseUrl, key }: Settings): Promise<OpenAI> {
  const { OpenAI } = await import("openai");

  class Client extends OpenAI {
    /** The client keeps only a body's `error`. Servers also answer with a bare problem, a list or text. */
    protected override makeStatusError(
      status: number,
      body: object | undefined,
      text: string | undefined,
      headers: Headers,
    ): APIError {
      const problem = Object([body].flat()[0]);
      return super.makeStatusError(status, { error: problem.error ?? text ?? problem }, text, headers);
    }
  }

  const headers = {
    accept: "application/json",
    "content-type": "application/json",
    ...(key !== undefined && { authorization: `Bearer ${key}` }),
  };
  return new Client({
    baseURL: baseUrl,
    // The client insists on a key, and adds headers from OPENAI_* variables that no option turns off.
    // So its headers are all replaced, and it never sees the real key.
    apiKey: "unused",
    fetch: (url, { method, body, signal } = {}) =>
      httpFetch(String(url), {
        method,
        headers,
        body: body as string | undefined,
        signal: signal ?? undefined,
      }).catch(keepCause),
    timeout: NO_TIMEOUT_MS,
    maxRetries: 0,
    logLevel: "off",
  });
}

/**
 * The OpenAI client discards an error if that error or its direct cause mentions a timeout. Wrapping the error twice
 * keeps it, so that `wasNeverSent` can still tell whether the request was sent.
 */
function keepCause(cause: unknown): never {
  throw new Error("The request failed.", { cause: new Error("No reply arrived.", { cause }) });
}
