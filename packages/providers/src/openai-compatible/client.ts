import type { APIError, OpenAI } from "openai";
import type { Settings } from "./settings.js";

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
    fetch: (url, init) => fetch(url, { ...init, headers, redirect: "manual" }),
    maxRetries: 0,
    logLevel: "off",
  });
}
