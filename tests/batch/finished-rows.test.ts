import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadWorkflowsFile, showRun, WorkflowRegistry } from "@replicate-agent/engine";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { batchWorld, csv } from "./support.js";

const PAINT = "    steps: [{ agent: acme/painter }]";
const key = { key: "id" };
const rows = [{ id: 1, prompt: "fox", note: "a" }];
const passesOf = async ({ store }, { rows: [{ run }] }) =>
  (await store.records(run)).filter(({ type }) => type === "run.started").length;

describe("a finished row", () => {
  it("is not replayed while nothing changes, and gives the same results", async () => {
    const { pass, runtime, out } = await batchWorld(PAINT);
    const written = () =>
      ["results.csv", "results.jsonl"].map((name) => readFileSync(join(out, name), "utf8"));
    const first = await pass(rows, key);
    const before = written();

    const second = await pass(rows, key);
    expect([second.rows, second.cost, written()]).toEqual([first.rows, first.cost, before]);
    expect(await passesOf(runtime, second)).toBe(1);
  });

  it("shows an edit of a cell that no step reads, or of the workflow's output", async () => {
    const { pass, results, dir, open, out, standIn } = await batchWorld(`${PAINT}\n    output: note`);
    await pass(rows, key);
    const edited = [{ ...rows[0], note: "b" }];
    await pass(edited, key);
    expect(results()).toMatchObject([{ note: "b", output: "b" }]);

    writeFileSync(join(dir, "other.yaml"), `workflows:\n  - name: demo\n${PAINT}\n    output: prompt`);
    const workflows = new WorkflowRegistry();
    await loadWorkflowsFile(join(dir, "other.yaml"), { workflows });
    await open({ workflows }).batch("demo", { rows: edited, out, ...key });
    expect([results()[0].output, standIn.predictions.length]).toEqual(["fox", 1]);
  });

  it("gets back a copy, or a file in the store, that was deleted", async () => {
    const { pass, out, runtime } = await batchWorld(PAINT);
    const [row] = (await pass(rows, key)).rows;
    for (const path of [
      join(out, Object.values(row.files)[0]),
      (await showRun(runtime.store, row.run)).output.path,
    ]) {
      rmSync(path);
      expect([(await pass(rows, key)).bought, existsSync(path)]).toEqual([[], true]);
    }
  });

  it("runs again when a file that it read is replaced by one of the same size and time", async () => {
    const { pass, dir, runtime } = await batchWorld(PAINT, {
      files: { "rows.csv": csv("id,prompt,image", "1,fox,in.png"), "in.png": "one" },
    });
    const photo = join(dir, "in.png");
    utimesSync(photo, 1000, 1000);
    // Only a file that has rested for some seconds is trusted to be unchanged.
    vi.setSystemTime(statSync(photo).ctimeMs + 5000);
    onTestFinished(() => void vi.useRealTimers());
    await pass("rows.csv", key);
    expect(await passesOf(runtime, await pass("rows.csv", key))).toBe(1);

    writeFileSync(photo, "two");
    utimesSync(photo, 1000, 1000);
    expect((await pass("rows.csv", key)).bought).toHaveLength(1);
  });

  it("tries again a step whose failure was handled", async () => {
    const { pass, tool, results } = await batchWorld(
      "    steps: [{ foreach: '[1, 2]', error_policy: collect_errors, steps: [{ tool: flaky }] }]",
    );
    let calls = 0;
    tool({ name: "flaky" }, () => (++calls === 2 ? Promise.reject(new Error("busy")) : "ok"));
    await pass(rows, key);
    expect(results()[0].output).toEqual(["ok", null]);
    await pass(rows, key);
    expect(results()[0].output).toEqual(["ok", "ok"]);
  });
});
