// npm run bench -- [--ours] [WORK...]
import { parseArgs } from "node:util";
import { build } from "../scripts/workspace.js";
import { describeMachine, describePeers, installPeers, loadNow } from "./harness/setup.js";
import { DEFAULT_WORKS, loadWork, WORKS } from "./works/index.js";

const { values, positionals } = parseArgs({
  options: { ours: { type: "boolean" } },
  allowPositionals: true,
  strict: false,
});
const { ours, ...unknownFlags } = values;
if (Object.keys(unknownFlags).length > 0 || !positionals.every((name) => WORKS.includes(name))) {
  refuse(
    `Usage: npm run bench -- [--ours] [WORK...]\n--ours leaves the peers out. Works: ${WORKS.join(", ")}.`,
  );
}
const [major, minor] = process.versions.node.split(".").map(Number);
if (!ours && (major < 22 || (major === 22 && minor < 13))) {
  refuse(
    `Mastra needs Node 22.13 or later, and this is ${process.version}. Use a newer Node, or pass --ours.`,
  );
}

build({ wantsTemporal: positionals.includes("cluster") });
if (!ours) installPeers();

console.log(`${describeMachine()}\n`);
if (!ours) console.log(`${describePeers()}\n`);
console.log(
  "Contenders run in processes of their own, in turns. Figures are medians, with the range in brackets.\n",
);

for (const name of positionals.length > 0 ? positionals : DEFAULT_WORKS) {
  const work = await loadWork(name);
  const startedAt = performance.now();
  console.log(`## ${work.title}\n`);
  try {
    console.log(`${(await work.report({ name, peers: !ours })).join("\n\n")}\n`);
  } catch (error) {
    console.log(`**Failed:** ${error.message}\n`);
    process.exitCode = 1;
  }
  console.log(
    `\`${name}\` took ${Math.round((performance.now() - startedAt) / 1000)} s. Load ${loadNow()}.\n`,
  );
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}
