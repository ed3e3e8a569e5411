import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { measures, number, spread, table } from "../harness/markdown.js";
import { node } from "../harness/processes.js";
import { describeRounds, median, repeat, timed } from "../harness/timing.js";

const BIN = fileURLToPath(new URL("../../bin/replicate-agent.js", import.meta.url));
const ROUNDS = { warmUps: 2, repeats: 21 };

export const title = "`replicate-agent --help`";

export async function report() {
  const dir = mkdtempSync(join(tmpdir(), "replicate-agent-bench-"));
  // CommonJS, which Node starts sooner than a module.
  const emptyProgram = join(dir, "empty.cjs");
  writeFileSync(emptyProgram, "");
  const { warm } = await repeat(ROUNDS, async () => {
    const [empty, help] = [await timed(() => node(emptyProgram)), await timed(() => node(BIN, "--help"))];
    assert.match(help.result, /^Usage: replicate-agent/);
    return { empty: empty.ms, help: help.ms };
  }).finally(() => rmSync(dir, { recursive: true }));
  const [empty, help] = [warm.map((round) => round.empty), warm.map((round) => round.help)];
  const ratio = median(help) / median(empty);
  return [
    `From spawn to exit, taking turns. ${describeRounds(ROUNDS)}`,
    table(
      ["Program", "ms"],
      [
        ["replicate-agent --help", spread(help)],
        ["An empty file", spread(empty)],
      ],
    ),
    measures(["Time ÷ an empty program's", number(ratio)]),
  ];
}
