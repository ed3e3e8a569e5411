import { hash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { PIPELINE } from "../cli/support.js";
import { batchProject, batchWorld, csv, KEYED, products } from "./support.js";

/** Every file and folder, with each file's content. SQLite's shared memory and empty log come and go with any reader. */
function snapshot(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((name) => !/-(shm|wal)$/.test(name))
    .sort()
    .map((name) => [
      name,
      statSync(join(dir, name)).isFile() && hash("sha256", readFileSync(join(dir, name))),
    ]);
}

describe("--dry-run", () => {
  it("forecasts a new batch, a later pass, a redo and a deleted folder, and changes nothing on disk", async () => {
    const { pass, dir, write } = await batchProject(products(3));
    const dryRun = async (...more: string[]) => {
      const before = snapshot(dir);
      const { code, bought, forecast, stdout } = await pass([...KEYED, "--dry-run", ...more]);
      expect([code, bought, snapshot(dir)]).toEqual([0, [], before]);
      expect(stdout).toContain("nothing was run or written");
      return forecast;
    };
    expect(await dryRun()).toBe("$0.21");
    expect(await dryRun("--limit", "1")).toBe("$0.07");
    await pass();
    write("rows.csv", csv("sku,topic", ...products(4)));
    expect(await dryRun()).toBe("$0.07");
    expect(await dryRun("--redo", "painter", "--only", "p0")).toBe("$0.11");
    rmSync(join(dir, "out"), { recursive: true });
    expect(await dryRun()).toBe("$0.07");
    expect((await pass()).bought).toHaveLength(3);
  });

  it("refuses what the pass would refuse", async () => {
    const { refusal } = await batchProject(["p0,a", "p0,b"]);
    expect(await refusal([...KEYED, "--dry-run"])).toContain('the key "p0" is on both');
  });
});

describe("--limit", () => {
  it("runs the first rows, which the pass that it prints then reuses", async () => {
    const { pass, results } = await batchProject(products(5));
    const trial = await pass([...KEYED, "--limit", "2"]);
    expect([trial.code, trial.forecast, trial.bought.length]).toEqual([0, "$0.14", 6]);
    expect(trial.stdout).toContain("leaves 3 rows to run. Forecast for those: $0.21");
    const tried = results();
    expect(tried.map(({ sku }) => sku)).toEqual(["p0", "p1"]);
    const full = await pass(/replicate-agent (.*)/.exec(trial.stdout)[1].split(" "));
    expect([full.code, full.bought.length]).toEqual([0, 9]);
    expect(results().slice(0, 2)).toEqual(tried);
  });

  it("keeps the results, errors and files of the later rows, and runs none of them", async () => {
    const reply = ({ prompt }) => (prompt === "topic 3" ? Promise.reject(new Error("no ink")) : `${prompt}.`);
    const { pass, results, write, dir } = await batchProject(products(4), {
      models: [textModel("acme/writer", { reply })],
    });
    await pass();
    const [before, files] = [results(), snapshot(join(dir, "out/files"))];
    expect(before[3].error).toContain("no ink");
    expect(await pass([...KEYED, "--limit", "1"])).toMatchObject({ code: 0, bought: [] });
    expect([results(), snapshot(join(dir, "out/files"))]).toEqual([before, files]);

    write(
      "replicate-agent.yaml",
      PIPELINE.replace("{ agent: painter }", "{ agent: painter, with: { prompt: new } }"),
    );
    expect(await pass([...KEYED, "--limit", "1"])).toMatchObject({ code: 0, bought: ["painter"] });
    expect(results().slice(1, 3)).toEqual(before.slice(1, 3).map((row) => ({ ...row, status: "pending" })));
    const others = ([name]: unknown[]) => !String(name).startsWith("p0");
    expect(snapshot(join(dir, "out/files")).filter(others)).toEqual(files.filter(others));
  });

  it("must be a whole number, and goes with no redo", async () => {
    const { refusal, run } = await batchProject(products(2));
    expect((await run([...KEYED, "--limit", "0"])).stderr).toContain("1 or more");
    expect(await refusal([...KEYED, "--limit", "1", "--redo", "painter"])).toContain("--only");
  });
});

it("a program has both as options", async () => {
  const { pass } = await batchWorld("    steps: [{ agent: acme/writer, estimated_cost: 0.01 }]");
  const rows = ["a", "b", "c"].map((prompt) => ({ prompt }));
  expect(await pass(rows, { limit: 1 })).toMatchObject({
    status: "succeeded",
    bought: [{}],
    remaining: { rows: 2, usd: 0.02 },
  });
  expect(await pass(rows, { dryRun: true })).toMatchObject({
    bought: [],
    cost: { usd: 0.01 },
    rows: [{ status: "succeeded" }, { status: "pending" }, { status: "pending" }],
  });
  expect(await pass(rows, { limit: 9 })).toMatchObject({ bought: [{}, {}], counts: { succeeded: 3 } });
  await expect(pass(rows, { limit: 1.5 })).rejects.toThrow("a whole number");
});
