// Takes one sample and prints it as JSON. To profile: node --cpu-prof bench/sample.js chain-disk ours
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { peakBytes } from "./harness/memory.js";
import { loadWork } from "./works/index.js";

for (const name of Object.keys(process.env)) {
  if (/^(LANGCHAIN|LANGSMITH|MASTRA|OTEL|REPLICATE)_/.test(name)) delete process.env[name];
}
Object.assign(process.env, { LANGSMITH_TRACING: "false", MASTRA_TELEMETRY_DISABLED: "1" });

const [name, ...args] = process.argv.slice(2);
const dir = mkdtempSync(join(tmpdir(), "replicate-agent-bench-"));
process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const figures = await (await loadWork(name)).sample(dir, ...args);
const peakMiB = peakBytes() / 2 ** 20;
// A peer may have left timers running.
process.stdout.write(`\n${JSON.stringify({ ...figures, peakMiB })}`, () => process.exit(0));
