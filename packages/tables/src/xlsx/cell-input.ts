import { fileURLToPath } from "node:url";
import type { ColumnType } from "../table.js";
import type { Cell } from "./cell.js";

const WEB_ADDRESS = /^https?:\/\/\S+$/i;

export function textFor(want: ColumnType | undefined, { shown, stored, isNumber, link }: Cell): string {
  if (want === "number" && isNumber) return stored;
  // A cell keeps its old link when an address is typed over it, so an address that is shown wins.
  return want === "file" && link && !WEB_ADDRESS.test(shown) ? addressOfLink(link) : shown;
}

/** Why a row would be bought without what the sheet shows in this cell, if it would. `showsText` is true of its row. */
export function problemWith(
  want: ColumnType | undefined,
  { shown, link, lack }: Cell,
  showsText: boolean,
): string | undefined {
  if (want === undefined || (want === "file" && link)) return undefined;
  // A picture below the table is a decoration, unless its column takes files.
  const isPictureMeant = lack === "floating_picture" && (want === "file" || showsText);
  if (lack === "picture" || isPictureMeant)
    return "holds a picture, which is not read. Save the picture as a file, and write its path or URL in the cell.";
  if (lack === "uncalculated")
    return "holds a formula that was never calculated. Open the workbook in a spreadsheet program and save it.";
  // A label with a file's extension may well be the path itself.
  if (want === "file" && link === null && !WEB_ADDRESS.test(shown) && !/\.\w+$/.test(shown))
    return "holds a link whose address a formula works out. Write the address itself in the cell.";
  return undefined;
}

/** A link to a local file is a `file:` URL, or a relative path in which spaces may be escaped. */
function addressOfLink(link: string): string {
  if (/^https?:/i.test(link)) return link;
  try {
    return /^file:/i.test(link) ? fileURLToPath(link) : decodeURIComponent(link).replaceAll("\\", "/");
  } catch {
    return link;
  }
}
