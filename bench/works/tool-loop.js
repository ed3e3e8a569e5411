import assert from "node:assert/strict";
import { number, table } from "../harness/markdown.js";
import { withProject } from "../harness/project.js";
import { withStandIn } from "../harness/stand-in.js";

const TURNS = [20, 25, 200];
const DEFINITIONS = ["--workflows-file", "tools.js", "--workflows-file", "agent.yaml"];
const TOOLS = `
import { randomBytes } from "node:crypto";
import { tool } from "@replicate-agent/engine";
export const lookUp = tool({ name: "look-up" }, async () => randomBytes(5000).toString("hex"));
`;
const AGENT = `
agents:
  - { id: researcher, model: acme/writer, tools: [look-up], max_iterations: 1000 }
`;

export const title = "A tool-calling loop, on a model that is sent the whole conversation as its prompt";

export async function report() {
  const rows = [];
  for (const turns of TURNS) {
    const { stored, peakBytes } = await measure(turns);
    rows.push([number(turns), number(stored / 1e6), number(stored / turns / 1000), number(peakBytes / 1e6)]);
  }
  return [
    "Each tool result is 10 KB. The size is what the loop adds to a store that holds a run of no turns.",
    table(["Turns", "MB in the store", "KB a turn", "Peak MB"], rows),
  ];
}

export function measure(turns) {
  const reply = ({ prompt }) =>
    prompt.split("Result of look-up").length - 1 < Number(/Take (\d+) turns/.exec(prompt)[1])
      ? '{"tool_calls": [{"name": "look-up", "arguments": {}}]}'
      : '{"answer": "done"}';

  const inProject = (standIn) =>
    withProject(standIn, { "agent.yaml": AGENT, "tools.js": TOOLS }, async ({ cli, storeBytes }) => {
      const run = (count) =>
        cli("agents", "run", "researcher", ...DEFINITIONS, "--input", `"Take ${count} turns"`);
      await run(0);
      const before = storeBytes();
      const { peakBytes } = await run(turns);
      assert.equal(standIn.predictions.length, turns + 2);
      return { stored: storeBytes() - before, peakBytes };
    });
  return withStandIn(({ textModel }) => [textModel("acme/writer", { reply })], inProject, { durationMs: 0 });
}
