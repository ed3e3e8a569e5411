export interface HttpRequest {
  readonly method?: string | undefined;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | FormData | undefined;
  /** The only limit on the wait for a reply's headers and body. */
  readonly signal: AbortSignal | undefined;
  /**
   * Refuses, with a `PrivateAddressError` among the causes, to connect to an address that is not public. A proxy
   * resolves names itself, so through one only `localhost` and addresses that are written out can be refused.
   */
  readonly publicOnly?: boolean;
}

/** Only `httpFetch` can send a file as the whole body. */
export type FetchRequest = Omit<HttpRequest, "body"> & { readonly body?: HttpRequest["body"] | Blob };

export interface TextReply {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Pick<Headers, "get">;
  readonly text: string;
}

let loading: Promise<typeof import("./transport.js")> | undefined;

/** undici is slow to load, and most commands send no request. */
function transport(): NonNullable<typeof loading> {
  loading ??= import("./transport.js");
  return loading;
}

/**
 * Sends one request, through the environment's proxy unless it is for this machine, and follows no redirect. Every
 * request of a provider goes through this function or `httpText`. Ask `wasNeverSent` about their errors.
 */
export async function httpFetch(url: string | URL, request: FetchRequest): Promise<Response> {
  return (await transport()).fetchResponse(new URL(url), request);
}

/**
 * Like `httpFetch`, but reads the whole reply as text, and asks for no compression. It takes a third of the CPU time,
 * which counts for a request that is made for every poll.
 *
 * @param onProgress It is called for each part of the body that arrives.
 */
export async function httpText(
  url: string,
  request: HttpRequest,
  onProgress: () => void,
): Promise<TextReply> {
  return (await transport()).fetchText(new URL(url), request, onProgress);
}
