import { fileURLToPath } from "node:url";
import type { ColumnType } from "../table.js";
import type { Cell } from "./cell.js";

const WEB_ADDRESS = /^https?:\/\/\S+$/i;

export function cellText(type: ColumnType | undefined, { displayed, stored, isNumber, link }: Cell): string {
  if (type === "number" && isNumber) return stored;
  // A cell keeps its old link when an address is typed over it, so a displayed address is preferred to the link.
  return type === "file" && link && !WEB_ADDRESS.test(displayed) ? addressOfLink(link) : displayed;
}

/**
 * Explains why the content that the sheet displays in this cell cannot be read, or returns `undefined` if it can.
 * `rowHasText` says whether any cell in the same row displays text.
 */
export function cellProblem(
  type: ColumnType | undefined,
  { displayed, link, issue }: Cell,
  rowHasText: boolean,
): string | undefined {
  if (type === undefined || (type === "file" && link)) return undefined;
  // A picture below the table is a decoration, unless its column takes files.
  const isPictureMeant = issue === "floating_picture" && (type === "file" || rowHasText);
  if (issue === "picture" || isPictureMeant)
    return "holds a picture, which is not read. Save the picture as a file, and write its path or URL in the cell.";
  if (issue === "uncalculated")
    return "holds a formula that was never calculated. Open the workbook in a spreadsheet program and save it.";
  // A label that ends in a file extension is probably the path itself.
  if (type === "file" && link === null && !WEB_ADDRESS.test(displayed) && !/\.\w+$/.test(displayed))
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
