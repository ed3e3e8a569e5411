import { foldName, withoutDeviceName } from "../../../values/file-names.js";

const LONGEST = 60;

/** Gives out names that are safe on any file system, and that differ even where case does not count. */
export class Names {
  private readonly taken: Set<string>;
  private readonly copies = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(Array.from(taken, foldName));
  }

  take(text: string): string {
    const letters = [
      ...text
        .normalize("NFKC")
        .replaceAll(/[^\p{L}\p{M}\p{N}_-]+/gu, "_")
        .replace(/^-/, "_"),
    ];
    const stem = withoutDeviceName(letters.slice(0, LONGEST).join(""));
    let copy = this.copies.get(stem) ?? 1;
    let name = stem;
    while (this.taken.has(foldName(name))) name = `${stem}_${++copy}`;
    this.copies.set(stem, copy);
    this.taken.add(foldName(name));
    return name;
  }
}
