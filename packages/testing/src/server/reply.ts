type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

/** An answer that has not been sent yet, so that a fault can still delay, replace or break it. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  /** The body, or with `half` only about the first half of it. */
  body(half: boolean): Chunks;
}

export function bytesReply(status: number, contentType: string, content: Uint8Array | string): Reply {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return {
    status,
    headers: { "content-type": contentType, "content-length": String(bytes.length) },
    body: (half) => [half ? bytes.subarray(0, bytes.length >>> 1) : bytes],
  };
}

export function jsonReply(status: number, value: unknown): Reply {
  const contentType = status < 400 ? "application/json" : "application/problem+json";
  return bytesReply(status, contentType, JSON.stringify(value));
}

export function emptyReply(status: number): Reply {
  return { status, headers: {}, body: () => [] };
}

export function withHeaders(reply: Reply, headers: Record<string, string> = {}): Reply {
  const added = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return { ...reply, headers: { ...reply.headers, ...Object.fromEntries(added) } };
}
