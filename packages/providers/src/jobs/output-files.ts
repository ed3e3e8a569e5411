import {
  type CollectContext,
  type DownloadContext,
  type FileValue,
  fileDetails,
  ProviderError,
  type RemoteCopy,
} from "@replicate-agent/core";
import { DownloadError, downloadLink } from "./download-link.js";
import type { ConnectionSettings } from "./settings.js";

/** Downloading a file again delays a step that has not begun, so the retries end soon. */
const REDOWNLOAD_TIMEOUT_MS = 8000;

/** How long a service keeps a job's files. */
export interface Expiry {
  /** Milliseconds since the epoch. */
  readonly keptUntil: number;
  /** Makes the `output_expired` error, in the service's own words. */
  expired(): ProviderError;
}

/** Saves the file behind a link or a base64 data URI. If it cannot, this throws, so a link never becomes a result. */
export async function saveOutputFile(
  settings: ConnectionSettings,
  link: string,
  { keptUntil, expired }: Expiry,
  context: CollectContext,
): Promise<FileValue> {
  if (link.startsWith("data:")) {
    const mediaType = link.slice("data:".length, link.indexOf(";"));
    return context.saveFile(Buffer.from(link.slice(link.indexOf(",") + 1), "base64"), { mediaType });
  }
  const expiresAt = signedUntil(link) ?? keptUntil;
  try {
    return assertIsMedia(await downloadLink(settings, { url: link, expiresAt }, context), link, context);
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    // Until both the job and the link have expired, a dead link may be only a passing failure of the host.
    if (error.kind === "dead" && Date.now() > Math.max(keptUntil, expiresAt)) throw expired();
    throw new ProviderError(error.message, { code: error.code, retryable: error.kind !== "refused" });
  }
}

/** Saves a collected file again. Gives `undefined` if its link is dead or refused, and throws if that is not known. */
export async function downloadAgain(
  settings: ConnectionSettings,
  remote: RemoteCopy,
  context: DownloadContext,
): Promise<FileValue | undefined> {
  if (!URL.canParse(remote.url)) return undefined;
  const retryTimeoutMs = Math.min(settings.retryTimeoutMs, REDOWNLOAD_TIMEOUT_MS);
  try {
    return await downloadLink({ ...settings, retryTimeoutMs }, remote, context);
  } catch (error) {
    if (error instanceof DownloadError) return undefined;
    throw error;
  }
}

/** A gateway or a login page may answer 200 in place of the host. */
function assertIsMedia(file: FileValue, link: string, { outputType }: CollectContext): FileValue {
  const { host, pathname } = new URL(link);
  const mayBeAnything =
    /\.(?!png$|jpe?g$|webp$|gif$|mp[34]$|wav$|webm$|mov$)\w+$/i.test(pathname) || outputType === "text";
  const isEmpty = fileDetails(file).bytes === 0;
  const isWebPage = file.mediaType === "text/html";
  if (mayBeAnything || !(isEmpty || isWebPage)) return file;
  const got = isEmpty ? "nothing" : "a web page";
  throw new ProviderError(`Could not download the output: ${host} sent ${got} in its place.`, {
    code: "unreachable",
    retryable: true,
  });
}

/** When a link that is presigned in S3's way, as R2's are, stops working. It can outlast its job. */
function signedUntil(link: string): number | undefined {
  const query = new URL(link).searchParams;
  const date = query.get("X-Amz-Date")?.replace(/^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)$/, "$1-$2-$3:$4:$5");
  const until = Date.parse(date ?? "") + Number.parseInt(query.get("X-Amz-Expires") ?? "", 10) * 1000;
  return Number.isFinite(until) ? until : undefined;
}
