/** Whether a URL is on the API's host, on any port. The user chose that host, so it need not be public. */
export function isOwnHost(url: URL, origin: string): boolean {
  return url.hostname === new URL(origin).hostname;
}

export function isPlainHttps(url: URL): boolean {
  return url.protocol === "https:" && url.port === "" && url.username === "";
}

export function within({ hostname }: URL, domain: string): boolean {
  return hostname === domain || hostname.endsWith(`.${domain}`);
}
