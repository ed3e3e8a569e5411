import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/run.js";

const bench = join(root, "bench");
const readManifest = (...folder) => JSON.parse(readFileSync(join(bench, ...folder, "package.json"), "utf8"));

/** Installs again for another major version of Node, since better-sqlite3 is compiled for one. */
export function installPeers() {
  const wanted = createHash("sha256")
    .update(readFileSync(join(bench, "package-lock.json")))
    .update(process.versions.modules)
    .digest("hex");
  const path = join(bench, "node_modules/.installed-for");
  if (existsSync(path) && readFileSync(path, "utf8") === wanted) return;
  console.error("Installing the peers. Compiling better-sqlite3 can take minutes.");
  const { status } = spawnSync("npm ci", { cwd: bench, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(path, wanted);
}

export function describeMachine() {
  const processor = `${cpus().length} × ${cpus()[0]?.model.trim()}`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `Node ${process.version} on ${process.platform} ${process.arch}, ${processor}, ${memory}. Load ${loadNow()}.`;
}

export function describePeers() {
  const names = Object.keys(readManifest().dependencies);
  return `${names.map((name) => `${name} ${readManifest("node_modules", name).version}`).join(", ")}.`;
}

export function loadNow() {
  return loadavg()[0].toFixed(2);
}
