import { getFormatFromId } from "numfmt";
import { type Archive, isTrue, relationshipId, targetOf } from "./archive.js";

const DATE_IDS = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;

export interface SheetEntry {
  readonly name: string;
  readonly path: string;
  readonly isHidden: boolean;
}

/** The data that the sheets of a workbook share. */
export interface Workbook {
  /** The sheets that have cells. Chart sheets are left out. */
  readonly sheets: readonly SheetEntry[];
  readonly strings: readonly string[];
  /** The number format of each cell style. */
  readonly formats: readonly string[];
  readonly countsFrom1904: boolean;
}

export function readWorkbook(archive: Archive): Workbook {
  const path = targetOf(archive.relationshipsOf(""), "officeDocument") ?? "xl/workbook.xml";
  const relationships = archive.relationshipsOf(path);
  const sheets: SheetEntry[] = [];
  let countsFrom1904 = false;
  archive.visit(path, {
    open(element, attributes) {
      if (element === "workbookPr") countsFrom1904 ||= isTrue(attributes.date1904);
      if (element !== "sheet") return;
      const { name = "", state = "visible" } = attributes;
      const part = relationships.get(relationshipId(attributes));
      if (part?.kind === "worksheet") sheets.push({ name, path: part.target, isHidden: state !== "visible" });
    },
  });
  const [strings, styles] = [targetOf(relationships, "sharedStrings"), targetOf(relationships, "styles")];
  return {
    sheets,
    strings: strings ? readStrings(archive, strings) : [],
    formats: styles ? readFormats(archive, styles) : [],
    countsFrom1904,
  };
}

/** Joins the runs of a text, without the phonetic guides that are stored among them. */
export class RichText {
  private runs: string[] = [];

  close(element: string, text: string): void {
    if (element === "t") this.runs.push(text);
    else if (element === "rPh") this.runs.pop();
  }

  take(): string {
    const text = this.runs.join("");
    this.runs = [];
    return text;
  }
}

function readStrings(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  const rich = new RichText();
  archive.visit(path, {
    close(element, text) {
      if (element === "si") strings.push(rich.take());
      else rich.close(element, text);
    },
  });
  return strings;
}

function readFormats(archive: Archive, path: string): string[] {
  const custom = new Map<number, string>();
  const ids: number[] = [];
  // Named styles and conditional formats have elements of the same names, in other lists.
  let list = "";
  archive.visit(path, {
    open(element, { numFmtId = "0", formatCode }) {
      if (element === "numFmts" || element === "cellXfs") list = element;
      else if (list === "numFmts" && formatCode) custom.set(Number(numFmtId), formatCode);
      else if (list === "cellXfs" && element === "xf") ids.push(Number(numFmtId));
    },
    close(element) {
      if (element === list) list = "";
    },
  });
  return ids.map((id) => custom.get(id) ?? (isBuiltInDate(id) ? "yyyy-mm-dd" : getFormatFromId(id)));
}

/** These ids are dates or times, in a form that depends on the reader's language. */
function isBuiltInDate(id: number): boolean {
  return DATE_IDS.some(([first, last]) => id >= first && id <= last);
}
