import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memoryStore } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { runStoreConformance } from "@replicate-agent/testing";
import Sqlite from "libsql";
import { describe, expect, it } from "vitest";
import { hasStrace, storeProgram, traceProgram } from "../support/program.js";
import { tempDir } from "../support/temp.js";
import { PAINTER, world } from "../support/world.js";

describe.each([
  ["memory", () => memoryStore()],
  ["sqlite", () => openSqliteStore(tempDir())],
])("the %s store", (_, open) => {
  for (const { name, run } of runStoreConformance(open)) it(name, run);
});

it("fails the conformance suite for a store that gives a job away twice", async () => {
  const cases = runStoreConformance(() => ({ ...memoryStore(), claim: async () => true }));
  const outcomes = await Promise.allSettled(cases.map(({ run }) => run()));
  expect(outcomes.filter(({ status }) => status === "rejected").length).toBeGreaterThan(0);
});

it("forgets the oldest succeeded runs in memory when told how many to keep", async () => {
  const store = memoryStore({ keep: 1 });
  for (const [id, status] of [
    ["a", "succeeded"],
    ["b", "failed"],
    ["c", "succeeded"],
  ]) {
    await (await store.create({ id, workflow: "w", offline: false })).release(status);
  }
  expect((await store.list()).map(({ id }) => id)).toEqual(["c", "b"]);
});

describe("the state folder", () => {
  it("is private to its owner, and ignores itself in git", async () => {
    const { runtime, dir, stateDir } = await world();
    await runtime.runAgent(PAINTER, "x");
    const paths = ["", ...readdirSync(stateDir, { recursive: true })].filter((path) => path !== ".gitignore");
    expect(paths.filter((path) => statSync(join(stateDir, path)).mode & 0o077)).toEqual([]);
    execFileSync("git", ["init", "-q"], { cwd: dir });
    expect(execFileSync("git", ["status", "--porcelain"], { cwd: dir, encoding: "utf8" })).toBe("");
  });

  it("hides only its own files in a folder that holds others", async () => {
    const dir = tempDir({ "notes.txt": "mine" });
    await openSqliteStore(dir).close();
    execFileSync("git", ["init", "-q"], { cwd: dir });
    expect(execFileSync("git", ["status", "--porcelain"], { cwd: dir, encoding: "utf8" })).toBe(
      "?? notes.txt\n",
    );
  });

  it("ignores itself in git after a kill that left its .gitignore empty", async () => {
    const dir = tempDir({ "state/.gitignore": "" });
    await openSqliteStore(join(dir, "state")).close();
    execFileSync("git", ["init", "-q"], { cwd: dir });
    expect(execFileSync("git", ["status", "--porcelain"], { cwd: dir, encoding: "utf8" })).toBe("");
  });

  const syncedPaths = (dir) =>
    traceProgram(
      storeProgram(dir, `await (await create(crypto.randomUUID())).sync(); process.reallyExit(0);`),
      "fsync,fdatasync",
    ).map((call) => /<(.*?)>/.exec(call)?.[1]);

  it.skipIf(!hasStrace)("is synced when it is made, with the folders above it", () => {
    const top = tempDir();
    const dir = join(top, "new", "state");
    expect(syncedPaths(dir)).toEqual(
      expect.arrayContaining([top, join(top, "new"), dir, join(dir, ".gitignore")]),
    );
  });

  it.skipIf(!hasStrace)("is synced when it gets a new log", async () => {
    const dir = tempDir();
    await openSqliteStore(dir).close();
    expect(syncedPaths(dir)).toEqual(expect.arrayContaining([dir, join(dir, "runs.db-wal")]));
  });

  const alter = (sql) => (path) => {
    const database = new Sqlite(path);
    database.exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
    database.close();
  };
  const overwrite = (from, to) => (path) => writeFileSync(path, readFileSync(path).fill("x", from, to));
  it.each([
    ["newer", alter("PRAGMA user_version = 99"), "store_too_new"],
    ["another program's", alter("PRAGMA application_id = 7"), "store_damaged"],
    ["not a database", overwrite(0, 100), "store_damaged"],
    ["damaged inside", overwrite(4096, undefined), "store_damaged"],
    ["cut short", (path) => writeFileSync(path, readFileSync(path).subarray(0, 9000)), "store_damaged"],
  ])("is refused and left untouched when it is %s", async (_, damage, code) => {
    const dir = tempDir();
    const script = `import { openSqliteStore } from "@replicate-agent/store-sqlite";
      const store = openSqliteStore(process.argv[1]);
      await (await store.create({ id: "a", workflow: "w", offline: false })).release("failed");
      await store.close();`;
    execFileSync(process.execPath, ["--input-type=module", "-e", script, dir], { cwd: import.meta.dirname });
    const path = join(dir, "runs.db");
    damage(path);
    const before = readFileSync(path);
    expect(() => openSqliteStore(dir)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(path) }),
    );
    expect(readFileSync(path).equals(before)).toBe(true);
  });
});
