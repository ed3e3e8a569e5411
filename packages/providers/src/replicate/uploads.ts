import { Uploads, uploadIdleMs } from "../jobs/uploads.js";
import type { Api } from "./api.js";
import { isFileUrl } from "./hosts.js";
import { read } from "./replies.js";

export const MAX_UPLOAD_BYTES: number = 99_999_999;

export function replicateUploads(api: Api): Uploads {
  const { settings } = api;
  return new Uploads(settings, {
    serves: (url) => isFileUrl(url, settings.origin),
    async upload({ content, name, action }, signal) {
      const body = new FormData();
      body.set("content", content, name);
      const reply = await api.sendWithRetry(
        { method: "POST", path: "/files", body, read: read.upload, idleMs: uploadIdleMs(settings, content) },
        { action, timeoutMs: settings.retryTimeoutMs, signal },
      );
      return { url: reply.urls.get, expiresAt: Date.parse(reply.expires_at ?? "") - api.clockSkewMs || 0 };
    },
  });
}
