import { isPlainHttps, within } from "../jobs/hosts.js";

/** Whether a URL is on the API's origin, or on a host from which Replicate serves output files. */
export function isFileUrl(url: URL, origin: string): boolean {
  if (url.origin === origin) return true;
  return (
    isPlainHttps(url) &&
    (within(url, "replicate.delivery") ||
      // Google's and Azure's hosts serve anyone's files, so only Replicate's own buckets and accounts count.
      (url.hostname === "storage.googleapis.com" && url.pathname.startsWith("/replicate")) ||
      /^replicate[a-z0-9]*\.blob\.core\.windows\.net$/.test(url.hostname))
  );
}

export function isStreamUrl(url: URL, origin: string): boolean {
  return (
    url.origin === origin ||
    (isPlainHttps(url) && (within(url, "replicate.com") || within(url, "replicate.net")))
  );
}
