import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";

/** Gives the bytes of all files in a folder, at any depth. A file with several hard links counts once. */
export function diskUsage(dir: string): number {
  return totalOf(filesByInode([dir]));
}

/** Gives the bytes that removing these folders would free. A file that has a hard link outside them frees nothing. */
export function bytesOnlyIn(dirs: readonly string[]): number {
  return totalOf(filesByInode(dirs).filter(({ stats, links }) => links >= stats.nlink));
}

interface FoundFile {
  readonly stats: Stats;
  /** How many of its names were found. */
  readonly links: number;
}

function filesByInode(dirs: readonly string[]): FoundFile[] {
  const files = new Map<number, FoundFile>();
  const visit = (path: string): void => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) files.set(stats.ino, { stats, links: (files.get(stats.ino)?.links ?? 0) + 1 });
    else if (stats?.isDirectory()) visitFolder(path);
  };
  const visitFolder = (dir: string): void => {
    for (const name of namesIn(dir)) visit(join(dir, name));
  };
  dirs.forEach(visitFolder);
  return [...files.values()];
}

/** A folder that does not exist, or that a run has just removed, is empty. */
function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

function totalOf(files: readonly FoundFile[]): number {
  return files.reduce((bytes, { stats }) => bytes + stats.size, 0);
}
