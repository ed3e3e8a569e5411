import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { number, table } from "../harness/markdown.js";
import { withProject } from "../harness/project.js";
import { withStandIn } from "../harness/stand-in.js";

const SIZES = [1000, 10_000];
const ANSWER_BYTES = 10_000;
const WORKFLOWS = `
workflows:
  - name: one
    steps:
      - { agent: acme/writer, input_map: { prompt: topic } }
  - name: all
    steps:
      - foreach: topics
        steps:
          - { agent: acme/writer, input_map: { prompt: item } }
`;

export const title = "A foreach whose answers are 10 KB each";

export async function report() {
  const rows = [];
  for (const size of SIZES) {
    const { batch, run, resume, show, stored, added } = await measure(size);
    const answers = size * ANSWER_BYTES;
    const aboveBatch = ({ peakBytes }) => `${number((peakBytes - batch.peakBytes) / answers, 2)}×`;
    rows.push([
      number(size),
      `${number(stored / answers)}×`,
      `${number(batch.peakBytes / 1e6)} MB`,
      ...[run, resume, show].map(aboveBatch),
      `${number(added / 1000)} KB`,
    ]);
  }
  const header = ["Answers", "Store", "Batch's peak", "Run", "Resume", "runs show --json", "A resume adds"];
  return [
    "Single runs of the CLI. The store, and each command's peak memory above that of a batch with the same answers, are divided by the answers' own size.",
    table(header, rows),
  ];
}

export function measure(size) {
  const topics = Array.from({ length: size }, (_, n) => `topic ${n}`);
  const files = {
    "replicate-agent.yaml": WORKFLOWS,
    "rows.csv": `topic\n${topics.join("\n")}\n`,
    "input.json": JSON.stringify({ topics }),
  };
  const reply = () => randomBytes(ANSWER_BYTES / 2).toString("hex");

  return withStandIn(
    ({ textModel }) => [textModel("acme/writer", { reply })],
    async (standIn) => {
      const batch = await withProject(standIn, files, ({ cli }) =>
        cli("workflows", "batch", "one", "--input", "rows.csv", "--out", "out"),
      );
      return withProject(standIn, files, async ({ cli, storeBytes }) => {
        const run = await cli("workflows", "run", "all", "--input", "@input.json");
        const stored = storeBytes();
        const [{ id }] = JSON.parse((await cli("runs", "list", "--json")).firstOutput);
        const resume = await cli("runs", "resume", id);
        const show = await cli("runs", "show", id, "--json");
        assert.equal(standIn.predictions.length, 2 * size);
        return { batch, run, resume, show, stored, added: storeBytes() - stored };
      });
    },
    { durationMs: 0 },
  );
}
