import {
  type FileValue,
  type JobSuccess,
  ProviderError,
  replaceLeaves,
  type SaveFile,
} from "@replicate-agent/core";
import { isFileUrl, LeftAllowedHosts } from "./hosts.js";
import { IdleDeadline, persist } from "./patience.js";
import { httpError, isStatus } from "./problem.js";
import { REMOVED } from "./result.js";
import type { Settings } from "./settings.js";

const DATA_URI = /^data:[\w.+-]+\/[\w.+-]+(;[\w=.+-]+)*;base64,[A-Za-z0-9+/]*={0,2}$/;
const MOST_REDIRECTS = 5;

interface Context {
  readonly signal: AbortSignal;
  readonly saveFile: SaveFile;
}

/** The output with its files saved, wherever they sit in it. Links to other hosts stay links. */
export function downloadOutput(
  settings: Settings,
  { output, expiresAt }: JobSuccess,
  context: Context,
): Promise<unknown> {
  if (output === REMOVED) return Promise.reject(expired());
  if (expiresAt === undefined) return Promise.resolve(output);
  const isFileLink = (leaf: unknown): leaf is string =>
    typeof leaf === "string" &&
    (DATA_URI.test(leaf) ||
      (/^https?:\/\/\S+$/.test(leaf) && URL.canParse(leaf) && isFileUrl(new URL(leaf), settings.origin)));

  return replaceLeaves(output, isFileLink, async (link) => {
    if (link.startsWith("data:")) {
      const mediaType = link.slice("data:".length, link.indexOf(";"));
      return context.saveFile(Buffer.from(link.slice(link.indexOf(",") + 1), "base64"), { mediaType });
    }
    const patience = { what: `download ${link}`, forMs: settings.patienceMs, signal: context.signal };
    try {
      return await persist(patience, () => download(settings, link, expiresAt, context));
    } catch (error) {
      if (error instanceof LeftAllowedHosts) return link;
      if (!isStatus(error, 401, 402, 403, 404, 410)) throw error;
      if (Date.now() > expiresAt) throw expired();
      throw new ProviderError(`Could not ${patience.what}: it answers ${error.status}.`, {
        code: "unreachable",
        retryable: true,
      });
    }
  });
}

/** Sends no token, and follows redirects by hand, so that each host is checked before it is asked. */
async function download(
  settings: Settings,
  link: string,
  expiresAt: number,
  { signal, saveFile }: Context,
): Promise<FileValue> {
  const deadline = new IdleDeadline(settings.idleMs, signal);
  try {
    let url = new URL(link);
    for (let redirects = 0; ; redirects += 1) {
      const response = await fetch(url, { redirect: "manual", signal: deadline.signal });
      const location = response.headers.get("location");
      if (response.ok) {
        const mediaType = response.headers.get("content-type") ?? undefined;
        const file = { name: new URL(link).pathname, mediaType, remote: { url: link, expiresAt } };
        return await saveFile(deadline.watch(response.body), file);
      }
      if (location === null || redirects === MOST_REDIRECTS)
        throw httpError(response.status, response.headers, "");
      url = new URL(location, url);
      if (!isFileUrl(url, settings.origin)) throw new LeftAllowedHosts(url);
    }
  } finally {
    deadline.end();
  }
}

function expired(): ProviderError {
  return new ProviderError(
    "The prediction succeeded, but Replicate deleted its output, as it does after an hour, before it was fetched. " +
      "Nothing was bought again; resuming will buy it anew.",
    { code: "output_expired" },
  );
}
