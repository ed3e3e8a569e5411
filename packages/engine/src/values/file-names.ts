// Names of files come from rows, prompts and models. They have to stay inside their folder, and to be valid on any
// system that the folder is copied to.

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)/i;
/** What Windows forbids, control characters, and the marks that change the direction of text. */
const UNSAFE = /[<>:"|?*\\\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu;
/** File systems allow 255 bytes, and a number and an extension may be added. */
const MAX_BYTES = 200;
const MAX_DEPTH = 4;

/** Whether a relative name, read as a path on any system, leads out of its folder. */
export function leavesFolder(name: string): boolean {
  return (
    /^([/\\]|~[/\\]|[a-z]:[/\\])/i.test(name.trim()) ||
    name.split(/[/\\]/).some((part) => part.trim() === "..")
  );
}

/** Makes a name safe as a path inside a folder. It keeps spaces, case and `/`. It is empty if nothing of the name is left. */
export function safePath(name: string): string {
  const parts = name
    .normalize()
    .split("/")
    .filter((part) => !/^[\s.]*$/.test(part));
  const deepest = parts.splice(MAX_DEPTH).join("_");
  return [...parts, ...(deepest ? [deepest] : [])].map(safePart).join("/");
}

function safePart(part: string): string {
  const plain = part.trim().replaceAll(UNSAFE, "_").replace(/^\.+/, "_");
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(MAX_BYTES));
  return withoutDeviceName(plain.slice(0, read).replace(/[\s.]+$/, ""));
}

export function withoutDeviceName(name: string): string {
  return name.replace(WINDOWS_DEVICE, "$&_");
}

/** Gives the same text for names that are one file on a system where case does not count. */
export function foldName(name: string): string {
  return name.normalize().toUpperCase().toLowerCase();
}
