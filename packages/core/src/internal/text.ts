export function isText(value: unknown): value is string {
  return typeof value === "string";
}

/** Joins at most `most` names with commas, and says how many more there are. */
export function listOf(names: readonly unknown[], most: number = 12): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return `${names.slice(0, most).join(", ")}${more}`;
}

export function excerpt(text: string, length: number = 200): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 1e6).toFixed(1))} MB`;
}

/** Returns the number of the line that holds `offset`, counted from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
