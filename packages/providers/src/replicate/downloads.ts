import {
  type CollectContext,
  type DownloadContext,
  type FileValue,
  fileDetails,
  type ModelInfo,
  ProviderError,
  type RemoteCopy,
  replaceLeaves,
} from "@replicate-agent/core";
import { DownloadError, downloadLink } from "./download-link.js";
import { findFileLinks } from "./file-links.js";
import { type PredictionSuccess, REMOVED, RETENTION } from "./result.js";
import type { Settings } from "./settings.js";

/** Downloading a file again delays a step that has not begun, so the retries end soon. */
const REDOWNLOAD_TIMEOUT_MS = 8000;

/** The output with its files saved. If one cannot be saved this throws, so that its link never becomes a result. */
export async function downloadOutput(
  settings: Settings,
  result: PredictionSuccess,
  context: CollectContext,
  infoOf: (model: string) => Promise<ModelInfo>,
): Promise<unknown> {
  if (result.output === REMOVED) throw expired();
  const files = await findFileLinks(result, {
    origin: settings.origin,
    outputType: context.outputType,
    outputSchema: async () => (await infoOf(context.model)).outputSchema,
  });
  const keptUntil = result.expiresAt ?? Date.now() + RETENTION * 1000;
  const isFileLink = (leaf: unknown): leaf is string => typeof leaf === "string" && files.has(leaf);

  return replaceLeaves(result.output, isFileLink, async (link) => {
    if (link.startsWith("data:")) {
      const mediaType = link.slice("data:".length, link.indexOf(";"));
      return context.saveFile(Buffer.from(link.slice(link.indexOf(",") + 1), "base64"), { mediaType });
    }
    const expiresAt = signedUntil(link) ?? keptUntil;
    try {
      return assertIsMedia(await downloadLink(settings, { url: link, expiresAt }, context), link, context);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      // Until both the prediction and the link have expired, a dead link may be only a passing failure of the host.
      if (error.kind === "dead" && Date.now() > Math.max(keptUntil, expiresAt)) throw expired();
      throw new ProviderError(error.message, { code: error.code, retryable: error.kind !== "refused" });
    }
  });
}

/** Saves a collected file again. Gives `undefined` if its link is dead or refused, and throws if that is not known. */
export async function downloadAgain(
  settings: Settings,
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

/** When a link that is presigned in S3's way, as R2's are, stops working. It can outlast its prediction. */
function signedUntil(link: string): number | undefined {
  const query = new URL(link).searchParams;
  const date = query.get("X-Amz-Date")?.replace(/^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)$/, "$1-$2-$3:$4:$5");
  const until = Date.parse(date ?? "") + Number.parseInt(query.get("X-Amz-Expires") ?? "", 10) * 1000;
  return Number.isFinite(until) ? until : undefined;
}

function expired(): ProviderError {
  return new ProviderError(
    "The prediction succeeded, but Replicate deleted its output, as it does after an hour, before it was fetched. " +
      "Nothing was bought again; resuming will buy it anew.",
    { code: "output_expired" },
  );
}
