import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diskUsage, pruneRuns, showRun, workflow } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { imageModel, textModel } from "@replicate-agent/testing";
import fc from "fast-check";
import Sqlite from "libsql";
import { describe, expect, it, onTestFinished } from "vitest";
import { copyFixture } from "../released/support.js";
import { tempDir } from "../support/temp.js";
import { PAINTER, WRITER, world } from "../support/world.js";

const randomText = (length) => randomBytes(length / 2).toString("hex");
const noted = (value) => ({ type: "step.noted", step: "a", key: "k", value, at: 1 });

function openStore(dir) {
  const store = openSqliteStore(dir);
  onTestFinished(() => store.close());
  return store;
}

async function write(store, id, values) {
  const hold = await store.create({ id, workflow: "w", offline: false });
  for (const value of values) hold.append(noted(value));
  await hold.release("succeeded");
}

/** The size of the database once a store on the folder has done the work and closed. */
async function sizeAfter(dir, work) {
  const store = openSqliteStore(dir);
  await work(store);
  await store.close();
  return statSync(join(dir, "runs.db")).size;
}

describe("a large value", () => {
  const story = "Once upon a 🦊. ".repeat(1000);
  const text = fc.oneof(
    fc.string(),
    fc.constantFrom(1023, 1024, 4096, 5120, 5121, 9000).map((length) => story.slice(0, length)),
    fc
      .tuple(fc.nat(9000), fc.string({ unit: "binary" }))
      .map(([length, end]) => story.slice(0, length) + end),
    fc.constantFrom("\ud800", "\ud801").map((half) => half + story),
    fc.string().map((rest) => `\u0000content:${rest}`),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.array(tie("value"), { maxLength: 12 }),
      fc.dictionary(fc.oneof(fc.string(), fc.constant("__proto__")), tie("value"), { noNullPrototype: true }),
    ),
  }));

  it("reads back as it was written, whichever other runs are removed", async () => {
    const store = openStore(tempDir());
    let kept: [id: string, values: unknown[]][] = [];
    const property = fc.asyncProperty(
      fc.array(value, { minLength: 1, maxLength: 3 }),
      fc.nat(5),
      async (values, leaving) => {
        const id = randomText(16);
        await write(store, id, values);
        await store.cache(id, id, values[0]);
        kept.push([id, values]);
        if (kept[leaving]) await store.remove(kept[leaving][0]);
        kept = kept.filter((_, at) => at !== leaving);

        for (const [run, written] of kept) {
          const expected = JSON.stringify(written.map(noted));
          expect(JSON.stringify(await store.records(run))).toBe(expected);
          expect(JSON.stringify(await store.records(run, { lazy: true }))).toBe(expected);
          expect(JSON.stringify(await store.cached(run))).toBe(JSON.stringify(written[0]));
        }
      },
    );
    await fc.assert(property, { seed: 16, numRuns: 150 });
  });

  it("is stored once for all the runs that hold it, and goes with the last of them", async () => {
    const dir = tempDir();
    const [answer, rows] = [
      randomText(500_000),
      Array.from({ length: 5000 }, () => ({ sku: randomText(90) })),
    ];
    const empty = await sizeAfter(dir, () => {});
    const one = await sizeAfter(dir, (store) => write(store, "a", [answer, rows]));
    const two = await sizeAfter(dir, (store) => write(store, "b", [{ answer }, [rows, answer]]));
    expect(two - one).toBeLessThan(20_000);

    await sizeAfter(dir, async (store) => {
      expect(await store.bytesOf(["a"])).toBeLessThan(1000);
      expect(await store.bytesOf(["a", "b"])).toBeGreaterThan(1_000_000);
      await store.remove("a");
      expect(await store.records("b")).toEqual([{ answer }, [rows, answer]].map(noted));
    });
    expect(await sizeAfter(dir, (store) => store.remove("b"))).toBe(empty);
  });

  it("is not loaded by a lazy read until it is needed, and is reported as damage if it is gone", async () => {
    const dir = tempDir();
    await sizeAfter(dir, (store) => write(store, "a", [randomText(1000)]));
    const database = new Sqlite(join(dir, "runs.db"));
    database.exec("DELETE FROM content");
    database.close();

    const [record] = await openStore(dir).records("a", { lazy: true });
    expect(record.step).toBe("a");
    expect(() => record.value).toThrow(expect.objectContaining({ code: "store_damaged" }));
  });
});

describe("the store of a run", () => {
  const sizeOnceClosed = async ({ store }, stateDir) => {
    await store.close();
    return diskUsage(stateDir);
  };

  it("holds a list's answers once, and does not grow when the run is resumed", async () => {
    const { runtime, open, stateDir, standIn } = await world({
      models: [textModel(WRITER, { reply: () => randomText(20_000) })],
    });
    const all = workflow([{ foreach: "topics", steps: [{ agent: WRITER, inputMap: { prompt: "item" } }] }]);
    const first = await runtime.run(all, { topics: Array.from({ length: 100 }, (_, n) => `topic ${n}`) });
    const size = await sizeOnceClosed(runtime, stateDir);
    expect(size).toBeLessThan(1.5 * 100 * 20_000);

    const later = open();
    expect((await later.resume(first.id, { workflow: all })).output).toEqual(first.output);
    expect((await sizeOnceClosed(later, stateDir)) - size).toBeLessThan(20_000);
    expect(standIn.predictions).toHaveLength(100);
  });

  it("grows by the turn in a tool-calling loop, and still shows each turn's whole prompt", async () => {
    const reply = ({ prompt }) =>
      prompt.split("Result of").length > 40
        ? "done"
        : '{"tool_calls": [{"name": "look-up", "arguments": {}}]}';
    const { runtime, agent, tool, stateDir, inputs } = await world({
      models: [textModel(WRITER, { reply })],
    });
    tool({ name: "look-up" }, () => randomText(10_000));
    agent({ name: "researcher", model: WRITER, tools: ["look-up"], maxIterations: 50 });

    const { id } = await runtime.runAgent("researcher", "Go");
    const { steps } = await showRun(runtime.store, id);
    expect(steps.flatMap(({ calls }) => calls.map(({ input }) => input))).toEqual(inputs());
    expect(inputs()).toHaveLength(41);
    expect(await sizeOnceClosed(runtime, stateDir)).toBeLessThan(3 * 40 * 10_000);
  });

  it("gives the text of a long list with its secrets hidden", async () => {
    const { runtime, tool, events, onEvent } = await world();
    const key = "sk-live-0123456789abcdef";
    tool({ name: "pad" }, () => `${key} ${"x".repeat(600_000)}`);
    const all = workflow([{ foreach: "items", steps: [{ tool: "pad" }] }]);
    await runtime.run(all, { items: [1, 2], api_key: key }, { onEvent });

    expect(events.at(-1).output.text.split("\n")).toEqual(events.at(-1).output.value);
    expect(JSON.stringify(events)).not.toContain(key);
  });
});

describe("identical files in different runs", () => {
  const picture = randomBytes(300_000);
  const models = [imageModel(PAINTER, { run: (_, { file }) => file("output.png", picture) })];
  const paint = async (runtime) => {
    const { id, output } = await runtime.runAgent(PAINTER, "fox");
    return { id, path: output.value.path };
  };
  const everything = { olderThan: 0, discardFiles: true };

  it("are one file, which is freed only with the last run that has it", async () => {
    const { runtime, open, stateDir } = await world({ models });
    const runs = [...(await Promise.all([paint(runtime), paint(runtime)])), await paint(open())];
    expect(new Set(runs.map(({ path }) => statSync(path).ino)).size).toBe(1);
    expect(diskUsage(join(stateDir, "files"))).toBe(picture.length);

    const freed = [];
    const onFreed = (bytes) => freed.push(bytes);
    const hold = await runtime.store.hold(runs[1].id);
    expect(await pruneRuns(runtime.store, { ...everything, onFreed })).toHaveLength(2);
    expect(readFileSync(runs[1].path).equals(picture)).toBe(true);
    await hold.release();

    await pruneRuns(runtime.store, { ...everything, onFreed, dryRun: true });
    expect(existsSync(runs[1].path)).toBe(true);
    await pruneRuns(runtime.store, { ...everything, onFreed });
    expect(diskUsage(join(stateDir, "files"))).toBe(0);
    expect(freed.map((bytes) => Math.floor(bytes / picture.length))).toEqual([0, 1, 1]);
  });

  it("are not shared if the earlier one is damaged", async () => {
    const { runtime } = await world({ models });
    writeFileSync((await paint(runtime)).path, Buffer.alloc(picture.length));
    expect(readFileSync((await paint(runtime)).path).equals(picture)).toBe(true);
  });
});

it("gives the disk back when the runs of a format 1 store are removed", async () => {
  const dir = tempDir();
  copyFixture("embedded", { project: dir });
  const stateDir = join(dir, ".replicate-agent");
  const before = await sizeAfter(stateDir, () => {});
  const after = await sizeAfter(stateDir, async (store) => {
    for (const { id } of await store.list()) await store.remove(id);
  });
  expect(after).toBeLessThan(before / 2);
});
