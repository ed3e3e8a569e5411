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

let transport: Promise<typeof import("./transport.js")> | undefined;

/**
 * Sends one request, through the environment's proxy unless it is for this machine, and follows no redirect. Every
 * request of a provider goes through here. Ask `wasNeverSent` about its errors.
 */
export async function httpFetch(url: string | URL, request: HttpRequest): Promise<Response> {
  // undici is slow to load, and most commands send no request.
  transport ??= import("./transport.js");
  return (await transport).send(new URL(url), request);
}
