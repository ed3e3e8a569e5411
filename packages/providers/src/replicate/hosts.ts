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

/** Whether a URL is on the API's host, on any port. The user chose that host, so it need not be public. */
export function isOwnHost(url: URL, origin: string): boolean {
  return url.hostname === new URL(origin).hostname;
}

function isPlainHttps(url: URL): boolean {
  return url.protocol === "https:" && url.port === "" && url.username === "";
}

function within({ hostname }: URL, domain: string): boolean {
  return hostname === domain || hostname.endsWith(`.${domain}`);
}
