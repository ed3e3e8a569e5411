import { isDateFormat } from "numfmt";

export const DAYS_TO_1904: number = 1462;

const DAY_ZERO = Date.UTC(1899, 11, 30);
const LONGEST_DURATION_DAYS = 60;
const LITERALS = /\\.|"[^"]*"|\[(?![hms]+\])[^\]]*\]|(?<=s\]?)[.,]0+/g;
const PART = /^(s{1,2}|m{1,5}|h{1,2}|d{1,4}|yy?|yyyy|e+|a+|am|pm?)$/;

/**
 * Whether a format writes a date or a time in separate parts. A format that joins the parts, such as `yyyymmdd`, is
 * treated as writing an identifier.
 */
export function isSeparatedDate(pattern: string): boolean {
  if (!isDateFormat(pattern)) return false;
  const [first = ""] = pattern.toLowerCase().replaceAll(LITERALS, " ").split(";");
  return (first.match(/[a-z]+/g) ?? []).every((word) => PART.test(word));
}

/** Formats a serial date. A workbook stores a time or a duration as a date shortly after its day zero. */
export function textOfSerial(days: number): string {
  const ms = Math.round(days * 86_400) * 1000;
  if (days < 0 || days >= LONGEST_DURATION_DAYS) return isoDate(DAY_ZERO + ms);
  return `${String(Math.floor(ms / 3_600_000)).padStart(2, "0")}${new Date(ms).toISOString().slice(13, 19)}`;
}

export function isoDate(ms: number): string {
  const date = new Date(Math.round(ms / 1000) * 1000);
  return date.toJSON()?.replace(/(T00:00:00)?\.\d+Z$/, "") ?? "";
}
