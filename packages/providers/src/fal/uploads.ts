import { ProviderError } from "@replicate-agent/core";
import { privateAddressIn } from "../http/errors.js";
import { httpFetch } from "../http/fetch.js";
import { IdleTimeout } from "../http/idle-timeout.js";
import { isOwnHost } from "../jobs/hosts.js";
import { errorForStatus } from "../jobs/http-error.js";
import { type RetryPolicy, retry } from "../jobs/retry.js";
import { Uploads, uploadIdleMs } from "../jobs/uploads.js";
import type { Api } from "./api.js";
import { isFalFileUrl } from "./file-objects.js";
import { read } from "./replies.js";
import type { Settings } from "./settings.js";

/** These are the sizes that fal's own client uses. */
const MAX_SINGLE_BYTES = 90 * 2 ** 20;
const PART_BYTES = 10 * 2 ** 20;
/** Anyone who has an upload's URL can read it, so fal is asked to delete it after a week. */
const LIFETIME_SECONDS = 7 * 24 * 3600;

export function falUploads(api: Api): Uploads {
  const { settings } = api;
  return new Uploads(settings, {
    serves: (url) => isFalFileUrl(url, settings.origin),
    async upload({ content, name, action }, signal) {
      const policy = { action, timeoutMs: settings.retryTimeoutMs, signal };
      const isLarge = content.size > MAX_SINGLE_BYTES;
      const expiresAt = Date.now() + LIFETIME_SECONDS * 1000;
      const { upload_url, file_url } = await api.sendWithRetry(
        {
          service: "storage",
          method: "POST",
          path: `/storage/upload/${isLarge ? "initiate-multipart" : "initiate"}?storage_type=fal-cdn-v3`,
          headers: {
            "x-fal-object-lifecycle": JSON.stringify({ expiration_duration_seconds: LIFETIME_SECONDS }),
          },
          body: { content_type: content.type, file_name: name },
          read: read.upload,
        },
        policy,
      );
      if (isLarge) await sendInParts(settings, upload_url, content, policy);
      else await retry(policy, () => sendToHost(settings, "PUT", new URL(upload_url), content, policy));
      return { url: file_url, expiresAt };
    },
  });
}

async function sendInParts(
  settings: Settings,
  uploadUrl: string,
  content: Blob,
  policy: RetryPolicy,
): Promise<void> {
  const below = (segment: string | number): URL => {
    const url = new URL(uploadUrl);
    url.pathname += `/${segment}`;
    return url;
  };
  const parts: { partNumber: number; etag: string }[] = [];
  for (let offset = 0; offset < content.size; offset += PART_BYTES) {
    const partNumber = parts.length + 1;
    const part = content.slice(offset, offset + PART_BYTES, content.type);
    const { etag } = await retry(policy, async () =>
      read.part(JSON.parse(await sendToHost(settings, "PUT", below(partNumber), part, policy))),
    );
    parts.push({ partNumber, etag });
  }
  const list = new Blob([JSON.stringify({ parts })], { type: "application/json" });
  await retry(policy, () => sendToHost(settings, "POST", below("complete"), list, policy));
}

/** The URL is signed, so it gets no key and no message quotes it. Like a download, it must lead to a public address. */
async function sendToHost(
  settings: Settings,
  method: string,
  url: URL,
  body: Blob,
  { action, signal }: RetryPolicy,
): Promise<string> {
  const idleTimeout = new IdleTimeout(uploadIdleMs(settings, body), signal);
  try {
    const response = await httpFetch(url, {
      method,
      body,
      publicOnly: !isOwnHost(url, settings.origin),
      signal: idleTimeout.signal,
    });
    const text = await response.text();
    if (response.ok) return text;
    const { status, headers } = response;
    throw errorForStatus(status, `${url.host} answered ${status} to an upload.`, [
      headers.get("retry-after"),
    ]);
  } catch (error) {
    const refusal = privateAddressIn(error);
    throw refusal
      ? new ProviderError(`Could not ${action}: ${refusal.message}.`, { code: "rejected" })
      : error;
  } finally {
    idleTimeout.stop();
  }
}
