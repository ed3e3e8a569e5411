import { type Dispatcher, fetch, FormData as UndiciFormData } from "undici";
import { dispatcherFor } from "./dispatchers.js";
import { NotSentError } from "./errors.js";
import type { HttpRequest } from "./fetch.js";

/** Does the work of `httpFetch`, in a module of its own so that undici is loaded on first use. */
export async function send(
  url: URL,
  { publicOnly = false, body, ...request }: HttpRequest,
): Promise<Response> {
  let written = false;
  try {
    const dispatcher = dispatcherFor(url, publicOnly).compose(
      withoutTimeouts,
      beforeWriting(() => {
        written = true;
      }),
    );
    const content = body instanceof FormData ? copyForm(body) : body;
    return await fetch(url, { ...request, body: content, redirect: "manual", dispatcher });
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

/** undici's `fetch` knows only its own `FormData`, and would send Node's as text. Files are not read here. */
function copyForm(form: FormData): UndiciFormData {
  const copy = new UndiciFormData();
  for (const [name, value] of form) copy.append(name, value);
  return copy;
}
