import { appendFile, readFile } from "node:fs/promises";

/** Adds a name to the current folder's `.gitignore`, unless a line already has it. Its other lines stay as they are. */
export async function ignoreInGit(name: string): Promise<void> {
  const text = await readFile(".gitignore", "utf8").catch(() => "");
  const last = text.split(/\r?\n/).findLast((line) => line.trimEnd().replace(/^!?\/?/, "") === name);
  if (last !== undefined && !last.startsWith("!")) return;
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  await appendFile(".gitignore", `${text === "" || text.endsWith("\n") ? "" : lineEnd}${name}${lineEnd}`);
}
