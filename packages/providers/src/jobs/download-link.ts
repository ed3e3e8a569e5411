import { type DownloadContext, type FileValue, ProviderError, type RemoteCopy } from "@replicate-agent/core";
import { privateAddressIn } from "../http/errors.js";
import { httpFetch } from "../http/fetch.js";
import { IdleTimeout } from "../http/idle-timeout.js";
import { isOwnHost } from "./hosts.js";
import { errorForStatus } from "./http-error.js";
import { retry } from "./retry.js";
import type { ConnectionSettings } from "./settings.js";

const MAX_REDIRECTS = 5;
/** Object stores answer 400 or 403 to an expired signature, and some answer the same for a missing file. */
const DEAD_STATUSES = [400, 401, 402, 403, 404, 410];

/** A download failed in a way that asking again at once would not change. */
export class DownloadError extends ProviderError {
  constructor(
    /** `dead` if the host says that it does not serve the link, and `refused` if the link may not be followed. */
    readonly kind: "dead" | "refused" | "other",
    link: string,
    reason: string,
  ) {
    const code = kind === "refused" ? "download_refused" : "unreachable";
    super(`Could not download ${withoutSecrets(link)}: ${reason}.`, { code });
  }
}

/** Saves the file behind a link on any public host or on the API's host. Retries for `settings.retryTimeoutMs`. */
export function downloadLink(
  settings: ConnectionSettings,
  remote: RemoteCopy,
  context: DownloadContext,
): Promise<FileValue> {
  const action = `download ${withoutSecrets(remote.url)}`;
  return retry({ action, timeoutMs: settings.retryTimeoutMs, signal: context.signal }, async () => {
    const idleTimeout = new IdleTimeout(settings.idleMs, context.signal);
    try {
      const { headers, body } = await followRedirects(remote.url, settings.origin, idleTimeout.signal);
      // undici empties the body of a reply that is garbage-collected unless it has a reader, so it gets one at once.
      const chunks = body?.values() ?? null;
      const mediaType = headers.get("content-type") ?? undefined;
      return await context.saveFile(idleTimeout.watch(chunks), {
        name: new URL(remote.url).pathname,
        mediaType,
        remote,
      });
    } catch (error) {
      idleTimeout.end();
      const refusal = privateAddressIn(error);
      throw refusal ? new DownloadError("refused", remote.url, refusal.message) : error;
    } finally {
      idleTimeout.stop();
    }
  });
}

/** Returns the reply that holds the file. No credentials are sent, and every redirect is checked like the first URL. */
async function followRedirects(link: string, origin: string, signal: AbortSignal): Promise<Response> {
  let url = new URL(link);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    if (!/^https?:$/.test(url.protocol))
      throw new DownloadError("refused", link, "it does not lead to an HTTP URL");
    url.username = "";
    url.password = "";
    const response = await httpFetch(url, { signal, publicOnly: !isOwnHost(url, origin) });
    if (response.ok) return response;
    const location = response.status < 400 ? response.headers.get("location") : null;
    if (location === null || !URL.canParse(location, url.href)) throw statusError(link, response);
    url = new URL(location, url);
  }
  throw new DownloadError("other", link, `it redirects more than ${MAX_REDIRECTS} times`);
}

function statusError(link: string, { status, headers }: Response): ProviderError {
  const reason = `it answers ${status}`;
  const { code, retryable, retryAfterMs } = errorForStatus(status, reason, [headers.get("retry-after")]);
  if (retryable) return new ProviderError(`${reason}.`, { code, retryable, retryAfterMs });
  return new DownloadError(DEAD_STATUSES.includes(status) ? "dead" : "other", link, reason);
}

/** The query of a presigned link lets anyone read the file, so messages leave it out. */
function withoutSecrets(link: string): string {
  const { origin, pathname } = new URL(link);
  return origin + pathname;
}
