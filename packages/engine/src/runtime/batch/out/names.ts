const LONGEST = 60;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

/** Gives out names that are safe on any file system, and that differ even where case does not count. */
export class Names {
  private readonly taken: Set<string>;
  private readonly copies = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(Array.from(taken, folded));
  }

  take(text: string): string {
    const letters = [
      ...text
        .normalize("NFKC")
        .replaceAll(/[^\p{L}\p{M}\p{N}_-]+/gu, "_")
        .replace(/^-/, "_"),
    ];
    const stem = letters.slice(0, LONGEST).join("").replace(WINDOWS_DEVICE, "$&_");
    let copy = this.copies.get(stem) ?? 1;
    let name = stem;
    while (this.taken.has(folded(name))) name = `${stem}_${++copy}`;
    this.copies.set(stem, copy);
    this.taken.add(folded(name));
    return name;
  }
}

function folded(name: string): string {
  return name.toUpperCase().toLowerCase();
}
