import { isPlainHttps, within } from "../jobs/hosts.js";

/** A file has at least one of these beside its `url`, or has nothing else. A search result or a citation has others. */
const FILE_FIELDS = ["content_type", "file_name", "file_size", "file_data", "width"];

/** Whether an object with these fields is one of fal's files. The rule serves both values and their schemas. */
export function areFileFields(names: readonly string[]): boolean {
  return names.includes("url") && (names.length === 1 || names.some((name) => FILE_FIELDS.includes(name)));
}

/** Whether a field's name says that it holds one URL or several. */
export function isUrlName(name: string): boolean {
  return /(^|_)urls?$/.test(name);
}

/** Whether a URL is on the API's origin, or on a host from which fal serves files. */
export function isFalFileUrl(url: URL, origin: string): boolean {
  if (url.origin === origin) return true;
  const isInBucket = url.hostname === "storage.googleapis.com" && url.pathname.startsWith("/falserverless/");
  return isPlainHttps(url) && (within(url, "fal.media") || isInBucket);
}
