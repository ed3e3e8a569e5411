import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/replicate-agent.js", import.meta.url));
export const REPORT_USAGE = new URL("./report-usage.js", import.meta.url).href;

// On ext4, making a file is slow just after many have been deleted, so no folder is removed between measurements.
const folders = [];
process.on("exit", () => {
  for (const dir of folders) rmSync(dir, { recursive: true, force: true });
});

/** Gives `use` a new folder with these files, in which programs are run against the stand-in and measured. */
export async function withProject(standIn, files, use) {
  const dir = mkdtempSync(join(tmpdir(), "replicate-agent-bench-"));
  folders.push(dir);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);

  const node = async (...args) => {
    const profiling = process.env.BENCH_PROFILES
      ? ["--cpu-prof", "--cpu-prof-dir", process.env.BENCH_PROFILES]
      : [];
    const child = spawn(process.execPath, [...profiling, "--import", REPORT_USAGE, ...args], {
      cwd: dir,
      env: standIn.env,
    });
    let stdout = "";
    let stderr = "";
    child.stdout.on("data", (chunk) => {
      stdout ||= String(chunk);
    });
    child.stderr.on("data", (chunk) => {
      stderr = (stderr + chunk).slice(-2000);
    });
    const [code] = await once(child, "close");
    if (code !== 0) throw new Error(`node ${args.join(" ")} ended with ${code}: ${stderr}`);
    return { ...JSON.parse(readFileSync(join(dir, "usage.json"), "utf8")), firstOutput: stdout };
  };

  return use({
    dir,
    node,
    cli: (...args) => node(BIN, ...args),
    storeBytes: () => bytesIn(join(dir, ".replicate-agent")),
  });
}

function bytesIn(dir) {
  const stats = readdirSync(dir, { recursive: true }).map((name) => statSync(join(dir, name)));
  return stats.reduce((sum, each) => sum + (each.isFile() ? each.size : 0), 0);
}
