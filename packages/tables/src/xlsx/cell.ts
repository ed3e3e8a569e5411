import { format, isDateFormat } from "numfmt";
import { normalizeLineEndings } from "../table.js";
import { DAYS_TO_1904, isoDate, isSeparatedDate, textOfSerial } from "./dates.js";
import type { Workbook } from "./workbook.js";

export interface Cell {
  /** The text that the sheet displays, except that dates, times and booleans have one form in every language. */
  readonly displayed: string;
  /** The value without its number format. */
  readonly stored: string;
  readonly isNumber?: boolean;
  /** The target of the cell's link, or `null` if a formula computes the target. */
  readonly link?: string | null;
  /** The reason that the cell has no value, although the sheet displays something there. */
  readonly issue?: "error" | "picture" | "floating_picture" | "uncalculated";
}

/** A cell as it is written in the sheet's XML. */
export interface RawCell {
  readonly type: string;
  readonly style: number;
  /** Whether the cell refers to a rich value, as a picture in a cell does. */
  readonly isRich: boolean;
  value?: string;
  formula?: string;
}

export const BLANK: Cell = { displayed: "", stored: "" };

const LINK_FORMULA = /^(?:_xlfn\.)?(?:HYPERLINK|IMAGE)\((?:\s*"((?:[^"]|"")*)"\s*[,;)])?/i;
const PICTURE_FORMULA = /^(?:_xlfn\.)?(?:DISPIMG|IMAGE)\(/i;

export function cellOf(raw: RawCell, workbook: Workbook): Cell {
  const { type, value, formula = "", isRich } = raw;
  const isPicture = PICTURE_FORMULA.test(formula) || (isRich && type === "e");
  const isUncalculated = raw.formula !== undefined && (type === "str" ? value === undefined : !value);
  let cell = type === "e" ? ({ ...BLANK, issue: "error" } as const) : contentOf(raw, workbook);
  if (isPicture) cell = { displayed: "", stored: cell.stored, issue: "picture" };
  else if (isUncalculated) cell = { ...BLANK, issue: "uncalculated" };
  const link = LINK_FORMULA.exec(formula);
  return link ? { ...cell, link: link[1]?.replaceAll('""', '"') ?? null } : cell;
}

function contentOf({ type, style, value }: RawCell, { strings, formats, countsFrom1904 }: Workbook): Cell {
  if (!value) return BLANK;
  const pattern = formats[style] ?? "General";
  if (type === "b") return plain(String(value === "1" || value === "true"));
  if (type === "d") return plain(isoDate(Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value)));
  if (type !== "n") {
    const text = type === "s" ? strings[Number(value)] : value;
    if (text === undefined) throw new Error("a cell refers to a text that it does not have");
    const stored = normalizeLineEndings(unescaped(text)).trim();
    return { stored, displayed: stored && formatted(pattern, stored, stored) };
  }
  const number = Number(value);
  if (!Number.isFinite(number)) throw new Error("a number cell holds something else");
  const offset = countsFrom1904 && isDateFormat(pattern) ? DAYS_TO_1904 : 0;
  if (isSeparatedDate(pattern)) {
    const stored = textOfSerial(number + offset);
    return { stored, displayed: number < 1 ? textOfSerial(number) : stored };
  }
  // Spreadsheets keep 15 digits, and store 19.9 as 19.899999999999999.
  const stored = /^-?\d+$/.test(value) ? value : String(Number(number.toPrecision(15)));
  const displayed = formatted(pattern, Number(stored) + offset, stored);
  // Many formats display nothing for zero, which still counts as a number. A format that displays nothing for another
  // value is meant to hide the cell.
  return { stored, displayed, isNumber: displayed !== "" || number === 0 };
}

function plain(text: string): Cell {
  return { displayed: text, stored: text };
}

/**
 * Applies a number format. What a cell without a format displays depends on the width of its column, so every digit is
 * kept.
 */
function formatted(pattern: string, value: string | number, stored: string): string {
  if (/^(General|@)$/i.test(pattern)) return stored;
  return format(pattern, value, { nbsp: false, throws: false, invalid: stored }).trim();
}

/** XML cannot hold control characters, so a workbook writes a carriage return as `_x000D_`. */
function unescaped(text: string): string {
  return text.replaceAll(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
