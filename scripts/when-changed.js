import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

/** Does `work` unless its inputs and outputs, files or folders, are as it last left them. */
export function whenChanged(name, { inputs, outputs }, work) {
  const stamp = join(root, "node_modules", `.${name}-stamp`);
  // Taken first, so that a file saved during the work counts as changed next time.
  const before = fingerprint(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === before + fingerprint(outputs)) return;
  work();
  writeFileSync(stamp, before + fingerprint(outputs));
}

function fingerprint(paths) {
  return createHash("sha256").update(paths.flatMap(describe).join("\n")).digest("hex");
}

function describe(path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(join(root, path)).flatMap((name) => describe(join(path, name)));
}
