import { messageOf } from "@replicate-agent/core";

/** A request failed before it was given a connection to be written to. */
export class NotSentError extends Error {
  override readonly name: string = "NotSentError";

  constructor(cause: unknown) {
    super(rootMessageOf(cause), { cause });
  }
}

/** A request that may only go to public addresses was for a host that has none. */
export class PrivateAddressError extends Error {
  override readonly name: string = "PrivateAddressError";

  constructor(hostname: string) {
    super(`${hostname} is not a public address`);
  }
}

/**
 * Whether no byte of the request can have reached the server, given an error of `httpFetch` or one that it caused.
 * This is observed, not guessed from an error's code, since a reset or a timeout can come before or after the
 * request is written. So it holds for every failure of DNS, of connecting, of a proxy's tunnel and of a TLS handshake.
 */
export function wasNeverSent(error: unknown): boolean {
  return causesOf(error).some((cause) => cause instanceof NotSentError);
}

export function privateAddressIn(error: unknown): PrivateAddressError | undefined {
  return causesOf(error).find((cause) => cause instanceof PrivateAddressError);
}

/** The message of the innermost cause, since `fetch` itself says only "fetch failed". */
export function rootMessageOf(error: unknown): string {
  const root = causesOf(error).at(-1);
  // A host with several addresses fails with an error for each, and no message of its own.
  if (root instanceof AggregateError && !root.message) return root.errors.map(messageOf).join("; ");
  return messageOf(root);
}

/** The error and its causes, outermost first. */
function causesOf(error: unknown): unknown[] {
  const chain = [error];
  let { cause } = Object(error);
  while (cause && !chain.includes(cause)) {
    chain.push(cause);
    cause = cause.cause;
  }
  return chain;
}
