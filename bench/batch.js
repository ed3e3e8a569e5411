// Measures the built CLI on batches of 1,000 and 10,000 rows against the stand-in: node bench/batch.js [ROWS...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { imageModel, startStandIn, textModel } from "../packages/testing/dist/index.js";
import { CHROMIUM, launchChromium } from "../tests/batch/chromium.js";

const BIN = fileURLToPath(new URL("../bin/replicate-agent.js", import.meta.url));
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
    seconds: round((performance.now() - startedAt) / 1000),
    cpuSeconds: round((userCPUTime + systemCPUTime) / 1e6),
    peakMB: Math.round((maxRSS * 1024) / 1e6),
    load: round(loadavg()[0]),
  };
}

async function openReport(path) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const loadMs = await page.evaluate(() => performance.getEntriesByType("navigation")[0].loadEventStart);
  await browser.close();
  return { MB: round(statSync(path).size / 1e6), loadMs: Math.round(loadMs) };
}

async function measure(rows) {
  const models = [textModel("acme/writer"), textModel("acme/critic"), imageModel("acme/painter")];
  const standIn = await startStandIn({ models, durationMs: 0 });
  const dir = mkdtempSync(join(tmpdir(), "replicate-agent-bench-"));
  const print = (what, figures) => console.log(`${rows} rows, ${what}: ${JSON.stringify(figures)}`);
  try {
    const lines = Array.from({ length: rows }, (_, n) => `p${n},product number ${n}\n`);
    writeFileSync(join(dir, "rows.csv"), `sku,topic\n${lines.join("")}`);
    writeFileSync(join(dir, "replicate-agent.yaml"), WORKFLOW);
    writeFileSync(join(dir, "usage.mjs"), REPORT_USAGE);
    print("first pass", { ...(await pass(dir, standIn.env)), predictions: standIn.predictions.length });
    print("report", CHROMIUM ? await openReport(join(dir, "out/report.html")) : "no Chromium");
    print("second pass", { ...(await pass(dir, standIn.env)), predictions: standIn.predictions.length });
  } finally {
    await standIn.close();
    rmSync(dir, { recursive: true, force: true });
  }
}

function round(number) {
  return Math.round(number * 10) / 10;
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000];
for (const rows of sizes) await measure(rows);
