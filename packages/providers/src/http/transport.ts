import { type Dispatcher, fetch, request, FormData as UndiciFormData } from "undici";
import { dispatcherFor } from "./dispatchers.js";
import { NotSentError } from "./errors.js";
import type { FetchRequest, HttpRequest, TextReply } from "./fetch.js";

// This module does the work of `fetch.ts`. It is apart so that undici is loaded on first use.

export function fetchResponse(url: URL, { publicOnly, body, ...rest }: FetchRequest): Promise<Response> {
  return send(url, publicOnly, (dispatcher) =>
    fetch(url, { ...rest, body: body instanceof Blob ? body : bodyOf(body), redirect: "manual", dispatcher }),
  );
}

export async function fetchText(
  url: URL,
  { publicOnly, method, headers, body, signal }: HttpRequest,
  onProgress: () => void,
): Promise<TextReply> {
  const reply = await send(url, publicOnly, (dispatcher) =>
    request(url, {
      method,
      headers: { "user-agent": "replicate-agent", ...headers },
      body: bodyOf(body),
      signal,
      dispatcher,
    }),
  );
  const chunks: Buffer[] = [];
  for await (const chunk of reply.body) {
    onProgress();
    chunks.push(chunk);
  }
  return {
    status: reply.statusCode,
    headers: { get: (name) => reply.headers[name]?.toString() ?? null },
    text: new TextDecoder().decode(Buffer.concat(chunks)),
  };
}

/** Makes a request through the right dispatcher, and marks the error of one that was never written. */
async function send<Reply>(
  url: URL,
  publicOnly: boolean | undefined,
  makeRequest: (dispatcher: Dispatcher) => Promise<Reply>,
): Promise<Reply> {
  let written = false;
  try {
    const notify = (): void => {
      written = true;
    };
    return await makeRequest(
      dispatcherFor(url, publicOnly === true).compose(withoutTimeouts, beforeWriting(notify)),
    );
  } catch (error) {
    throw written ? error : new NotSentError(error);
  }
}

/** undici would give up after 300 s without headers or between chunks, whatever the caller's deadline. */
const withoutTimeouts: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
  dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);

/** undici starts a request once its connection is ready, tunnel and TLS included, and before it writes any of it. */
function beforeWriting(notify: () => void): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) =>
    dispatch(options, {
      onRequestStart(controller, context) {
        notify();
        handler.onRequestStart?.(controller, context);
      },
      onResponseStart: (...event) => handler.onResponseStart?.(...event),
      onResponseData: (...event) => handler.onResponseData?.(...event),
      onResponseEnd: (...event) => handler.onResponseEnd?.(...event),
      onResponseError: (...event) => handler.onResponseError?.(...event),
    });
}

/** undici knows only its own `FormData`, and would send Node's as text. Files are not read here. */
function bodyOf(body: HttpRequest["body"]): string | UndiciFormData | undefined {
  if (!(body instanceof FormData)) return body;
  const copy = new UndiciFormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy;
}
