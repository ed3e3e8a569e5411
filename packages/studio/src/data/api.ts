import type { Problem, StoredFile } from "@replicate-agent/server";

type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** A refusal by the server, or with the code `unreachable` no reply at all. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}

/** A client of the HTTP API, signed in by the page's cookie. */
export class Api {
  /** @param link The id of the review link that the page is for, if it is for one. */
  constructor(
    private readonly basePath: string,
    readonly link: string | undefined,
  ) {}

  get<Reply>(path: string, query: Query = {}, signal?: AbortSignal): Promise<Reply> {
    return this.send(path, query, { signal });
  }

  /** @param key With it, a request that is repeated buys nothing again. */
  post<Reply>(path: string, body: object = {}, key?: string): Promise<Reply> {
    const headers = { "content-type": "application/json", ...(key && { "idempotency-key": key }) };
    return this.send(path, {}, { method: "POST", headers, body: JSON.stringify(body) });
  }

  delete(path: string): Promise<unknown> {
    return this.send(path, {}, { method: "DELETE" });
  }

  upload(file: File): Promise<StoredFile> {
    return this.send("/files", { name: file.name }, { method: "POST", body: file });
  }

  /** Gives an address for the browser to load by itself, as for a picture. */
  urlOf(path: string, query: Query = {}): string {
    return this.basePath + path + queryText({ ...query, link: this.link });
  }

  private async send<Reply>(path: string, query: Query, init: RequestInit): Promise<Reply> {
    const headers = { ...init.headers, ...(this.link && { "x-review-link": this.link }) };
    const unreachable = (): never => {
      throw new ApiError("unreachable", "The studio's server cannot be reached.");
    };
    const response = await fetch(this.basePath + path + queryText(query), { ...init, headers }).catch(
      unreachable,
    );
    // A reply that is not JSON is a proxy's, or has broken off.
    const body = await response.json().catch(unreachable);
    if (response.ok) return body;
    const { code, detail } = body as Problem;
    throw code === "shutting_down" ? unreachable() : new ApiError(code, detail);
  }
}

/** Gives `?a=1`, or the empty text if nothing is set. */
export function queryText(query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, `${value}`]],
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** Makes an idempotency key. `crypto.randomUUID` is missing from pages that are served over plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
