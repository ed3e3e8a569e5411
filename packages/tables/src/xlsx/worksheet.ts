import { MAX_COLUMNS } from "../table.js";
import { type Archive, type Attributes, isTrue, relationshipId } from "./archive.js";
import { BLANK, type Cell, cellOf, type RawCell } from "./cell.js";
import { RichText, type Workbook } from "./workbook.js";

/** A sheet's rows and ranges may span this many cells, including blank ones. The limit bounds time and memory. */
const MAX_CELLS = 20_000_000;

/** Rows count from 1, as lines do, and columns from 0. Both ends are included. */
export interface Range {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

export type Cells = (Cell | undefined)[];

/** The cells of one sheet, with what it hides and merges. Rows without content take no memory. */
export class Worksheet {
  readonly rows: Map<number, Cells> = new Map();
  readonly hiddenRows: Set<number> = new Set();
  readonly hiddenColumns: Set<number> = new Set();
  readonly merges: Range[] = [];
  /** The address of the first cell with content beyond the limit of columns. Such cells are not kept. */
  firstCellOverLimit: string | undefined;
  private spanned = 0;

  put(line: number, column: number, cell: Cell): void {
    if (cell.stored === "" && !cell.issue && cell.link === undefined) return;
    if (column >= MAX_COLUMNS) {
      this.firstCellOverLimit ??= addressOf(line, column);
      return;
    }
    const cells = this.rows.get(line) ?? [];
    this.span(Math.max(0, column + 1 - cells.length));
    cells[column] = cell;
    this.rows.set(line, cells);
  }

  /**
   * Sets the link of the cells in a range. Blank cells are skipped, because a cleared cell may keep an invisible link.
   */
  link(range: Range, link: string): void {
    this.forEachIn(range, (line, column) => {
      const cell = this.at(line, column);
      if (cell.displayed) this.put(line, column, { ...cell, link });
    });
  }

  /** Visits each position in a range, skipping the rows that have no content. */
  forEachIn({ top, left, bottom, right }: Range, visit: (line: number, column: number) => void): void {
    const last = Math.min(right, MAX_COLUMNS - 1);
    this.span(Math.max(0, bottom - top + 1));
    for (let line = top; line <= bottom; line++) {
      if (!this.rows.has(line)) continue;
      this.span(Math.max(0, last - left));
      for (let column = left; column <= last; column++) visit(line, column);
    }
  }

  at(line: number, column: number): Cell {
    return this.rows.get(line)?.[column] ?? BLANK;
  }

  private span(cells: number): void {
    this.spanned += cells;
    if (this.spanned > MAX_CELLS) throw new Error(`a sheet spans more than the limit of ${MAX_CELLS} cells`);
  }
}

export function readWorksheet(archive: Archive, path: string, workbook: Workbook): Worksheet {
  const sheet = new Worksheet();
  const relationships = archive.relationshipsOf(path);
  const inline = new RichText();
  let [line, column] = [0, -1];
  let raw: RawCell | undefined;
  archive.visit(path, {
    open(element, attributes) {
      const { r, ref = "" } = attributes;
      if (element === "c") {
        column = r ? rangeOf(r).left : column + 1;
        raw = { type: attributes.t ?? "n", style: Number(attributes.s ?? 0), isRich: "vm" in attributes };
      } else if (element === "row") {
        [line, column] = [r ? Number(r) : line + 1, -1];
        if (isHidden(attributes, "ht")) sheet.hiddenRows.add(line);
      } else if (element === "col" && isHidden(attributes, "width")) {
        const last = Math.min(Number(attributes.max), MAX_COLUMNS);
        for (let at = Math.max(1, Number(attributes.min)); at <= last; at++) sheet.hiddenColumns.add(at - 1);
      } else if (element === "mergeCell") sheet.merges.push(rangeOf(ref));
      else if (element === "hyperlink") {
        const link = relationships.get(relationshipId(attributes))?.target;
        if (link) sheet.link(rangeOf(ref), link);
      }
    },
    close(element, text) {
      if (!raw) return;
      if (element === "v") raw.value = text;
      else if (element === "f") raw.formula = text;
      else if (element === "is") raw.value = inline.take();
      else if (element === "c") {
        sheet.put(line, column, cellOf(raw, workbook));
        raw = undefined;
      } else inline.close(element, text);
    },
  });
  for (const { kind, target } of relationships.values())
    if (kind === "drawing") markPictures(archive, target, sheet);
  return sheet;
}

/** Marks the blank cells in which the top left corner of a picture lies. */
function markPictures(archive: Archive, path: string, sheet: Worksheet): void {
  const corner = { col: 0, row: 0 };
  let from: typeof corner | undefined;
  archive.visit(path, {
    close(element, text) {
      if (element === "col" || element === "row") corner[element] = Number(text);
      else if (element === "from") from = { ...corner };
      else if (element.endsWith("Anchor")) from = undefined;
      else if (element === "pic" && from && from.col < MAX_COLUMNS) {
        const cell = sheet.at(from.row + 1, from.col);
        if (cell.stored === "") sheet.put(from.row + 1, from.col, { ...cell, issue: "floating_picture" });
      }
    },
  });
}

/** A filter hides rows with the same flag, and so does a collapsed group. */
function isHidden(attributes: Attributes, size: "ht" | "width"): boolean {
  return isTrue(attributes.hidden) || Number(attributes[size] ?? 1) === 0;
}

/** Parses a reference such as `B2` or `B2:C5`. */
function rangeOf(reference: string): Range {
  const parts = /^([A-Z]{1,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?$/.exec(reference.replaceAll("$", ""));
  if (!parts) throw new Error("a cell's address is not valid");
  const [, left = "", top, right = left, bottom = top] = parts;
  return { top: Number(top), left: columnOf(left), bottom: Number(bottom), right: columnOf(right) };
}

function columnOf(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

export function addressOf(line: number, column: number): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26))
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  return `${letters}${line}`;
}
