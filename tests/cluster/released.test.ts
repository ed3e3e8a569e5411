import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { commonCases, framing, type Opened, succeed } from "../released/cases.js";
import { copyFixture, fixturePath, manifestOf, relocate, restoreAccount } from "../released/support.js";
import { cluster } from "./support/cluster.js";
import { startTemporal } from "./support/server.js";

const DEFINITIONS = Object.fromEntries(
  ["replicate-agent.yaml", "replicate-agent.config.ts"].map((name) => [
    name,
    readFileSync(fixturePath("cluster/project", name), "utf8"),
  ]),
);

/** Every copy has the same run ids, which name Temporal's workflows, so each gets a server of its own. */
async function open(): Promise<Opened> {
  const { address, kill } = await startTemporal();
  onTestFinished(kill);
  const { standIn, cwd, shared, cli, startWorker } = await cluster(DEFINITIONS, { address });
  copyFixture("cluster", { project: cwd, shared });
  relocate("cluster", { project: cwd, shared }, standIn);
  const bought = await restoreAccount("cluster", standIn);
  await startWorker();
  return { dir: cwd, cli, bought };
}

describe("a shared folder of format 1", () => {
  commonCases("cluster", open);

  it("carries on a run whose log refers to a large entry", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", manifestOf("cluster").runs.large);
    const prompt = "broken old(tea)";
    expect(opened.bought()).toEqual([{ model: "painter", prompt }, framing(`new(${prompt})`)]);
    expect(result.cost).toMatchObject({ usd: 0.13 });
  });
});
