import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { number, spread, table } from "../harness/markdown.js";
import { withProject } from "../harness/project.js";
import { withStandIn } from "../harness/stand-in.js";
import { repeat } from "../harness/timing.js";

const SIZES = [300, 3000];
const ROUNDS = { warmUps: 0, repeats: 5 };
const BARE_LOOP = fileURLToPath(new URL("../contenders/bare-loop.js", import.meta.url));
const COMMAND = ["workflows", "batch", "picture", "--input", "rows.csv", "--out", "out", "--key", "sku"];
const WORKFLOW = `
workflows:
  - name: picture
    steps:
      - { agent: acme/painter, input_map: { prompt: topic }, estimated_cost: 0.04 }
`;

export const title = "A batch of one picture a row, beside a bare loop on Replicate's own client";

export async function report() {
  const rows = [];
  for (const size of SIZES) {
    const { warm } = await repeat(ROUNDS, () => measure(size));
    const column = (figureOf) => spread(warm.map(figureOf));
    rows.push([
      number(size),
      column(({ bare }) => bare.cpuSeconds),
      column(({ first }) => first.cpuSeconds),
      column(({ first, bare }) => first.cpuSeconds / bare.cpuSeconds),
      column(({ second }) => second.cpuSeconds),
      column(({ second, bare }) => second.cpuSeconds / bare.cpuSeconds),
      column(({ first }) => first.peakBytes / 1e6),
    ]);
  }
  return [
    `CPU seconds, user and system, of the whole process. ${ROUNDS.repeats} rounds, with the ratios taken in each round.`,
    table(["Rows", "Bare loop", "Batch", "÷ bare loop", "Batch again", "÷ bare loop", "Peak MB"], rows),
  ];
}

export function measure(size) {
  const lines = Array.from({ length: size }, (_, n) => `p${n},product number ${n}\n`);
  const files = { "replicate-agent.yaml": WORKFLOW, "rows.csv": `sku,topic\n${lines.join("")}` };
  const inProject = (standIn) =>
    withProject(standIn, files, async ({ dir, node, cli }) => {
      const bare = await node(BARE_LOOP, String(size));
      const [first, second] = [await cli(...COMMAND), await cli(...COMMAND)];
      assert.equal(standIn.predictions.length, 2 * size);
      for (const folder of ["bare", "out/files"]) {
        const names = readdirSync(join(dir, folder), { recursive: true });
        assert.equal(names.filter((name) => name.endsWith(".png")).length, size);
      }
      return { bare, first, second };
    });
  return withStandIn(({ imageModel }) => [imageModel("acme/painter")], inProject, { durationMs: 0 });
}
