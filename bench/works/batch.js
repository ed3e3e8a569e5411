import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { imageModel, startStandIn, textModel } from "../../packages/testing/dist/index.js";
import { CHROMIUM, launchChromium } from "../../tests/batch/chromium.js";
import { number, table } from "../harness/markdown.js";

const BIN = fileURLToPath(new URL("../../bin/replicate-agent.js", import.meta.url));
const COMMAND = ["workflows", "batch", "poster", "--input", "rows.csv", "--out", "out", "--key", "sku"];
const WORKFLOW = `
workflows:
  - name: poster
    steps:
      - { agent: acme/writer, input_map: { prompt: topic }, estimated_cost: 0.01 }
      - { agent: acme/critic, estimated_cost: 0.01 }
      - { agent: acme/painter, estimated_cost: 0.04 }
`;
const REPORT_USAGE = `import { writeFileSync } from "node:fs";
process.on("exit", () => writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));`;

export const title = "Batches of three model steps a row, through the CLI";

export async function report() {
  const header = [
    "Rows",
    "First pass",
    "Its CPU time",
    "Peak memory",
    "Second pass",
    "Report",
    "Its load time",
  ];
  return [
    "Single runs, against a stand-in that answers at once.",
    table(header, [await measure(1000), await measure(10_000)]),
  ];
}

async function pass(dir, env) {
  const startedAt = performance.now();
  const args = ["--import", "./usage.mjs", BIN, ...COMMAND];
  const [code] = await once(
    spawn(process.execPath, args, { cwd: dir, env, stdio: ["ignore", 2, 2] }),
    "close",
  );
  if (code !== 0) throw new Error(`The batch ended with ${code}.`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(dir, "usage.json"), "utf8"));
  return {
    time: `${number((performance.now() - startedAt) / 1000)} s`,
    cpu: `${number((userCPUTime + systemCPUTime) / 1e6)} s`,
    peak: `${number((maxRSS * 1024) / 1e6)} MB`,
  };
}

async function loadTime(path) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const loadMs = await page.evaluate(() => performance.getEntriesByType("navigation")[0].loadEventStart);
  await browser.close();
  return `${number(loadMs / 1000)} s`;
}

async function measure(rows) {
  const models = [textModel("acme/writer"), textModel("acme/critic"), imageModel("acme/painter")];
  const standIn = await startStandIn({ models, durationMs: 0 });
  const dir = mkdtempSync(join(tmpdir(), "replicate-agent-bench-"));
  try {
    const lines = Array.from({ length: rows }, (_, n) => `p${n},product number ${n}\n`);
    writeFileSync(join(dir, "rows.csv"), `sku,topic\n${lines.join("")}`);
    writeFileSync(join(dir, "replicate-agent.yaml"), WORKFLOW);
    writeFileSync(join(dir, "usage.mjs"), REPORT_USAGE);
    const first = await pass(dir, standIn.env);
    const page = join(dir, "out/report.html");
    const size = `${number(statSync(page).size / 1e6)} MB`;
    const load = CHROMIUM ? await loadTime(page) : "no Chromium";
    const second = await pass(dir, standIn.env);
    assert.equal(standIn.predictions.length, rows * models.length);
    return [number(rows), first.time, first.cpu, first.peak, second.time, size, load];
  } finally {
    await standIn.close();
    rmSync(dir, { recursive: true, force: true });
  }
}
