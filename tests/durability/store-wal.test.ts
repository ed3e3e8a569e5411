import { copyFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { textModel } from "@replicate-agent/testing";
import Sqlite from "libsql";
import { describe, expect, it, onTestFinished } from "vitest";
import { startCli } from "../support/cli.js";
import { hasStrace, runProgram, startProgram, storeProgram, traceProgram } from "../support/program.js";
import { tempDir } from "../support/temp.js";
import { gate, standInWith, WRITER } from "../support/world.js";

/** Opens a copy of `runs.db` alone. */
function openCopy(dir) {
  const copy = tempDir();
  copyFileSync(join(dir, "runs.db"), join(copy, "runs.db"));
  const store = openSqliteStore(copy);
  onTestFinished(() => store.close());
  return store;
}

const statuses = async (store) => (await store.list()).map(({ status }) => status);

describe.each([
  ["no other process", async () => {}],
  [
    "another process",
    (dir) =>
      startProgram(storeProgram(dir, `await store.list(); console.log("open"); process.stdin.resume();`)),
  ],
])("a copy of runs.db alone, while %s has the store open,", (_, openElsewhere) => {
  it.each([
    ["closes the store and is killed", `await store.close(); process.kill(process.pid, "SIGKILL");`],
    ["ends without closing", ""],
    ["calls process.exit", "process.exit(0);"],
  ])("has every record after a program %s", async (_, ending) => {
    const dir = tempDir();
    await openElsewhere(dir);
    const source = `const hold = await create("a");
      for (let n = 0; n < 100; n += 1) hold.append(note(n));
      (await import("node:fs")).writeSync(1, "appended");
      ${ending}`;
    await (await startProgram(storeProgram(dir, source))).closed;
    expect(await openCopy(dir).records("a")).toHaveLength(100);
  });

  it.each([
    ["finishes", undefined, "succeeded"],
    ["gets Ctrl-C", "SIGINT", "canceled"],
    ["gets SIGTERM", "SIGTERM", "paused"],
  ])("has the run after the CLI %s", async (_, signal, status) => {
    const { opened, open: finish } = gate();
    const standIn = await standInWith({
      models: [textModel(WRITER, { reply: () => opened.then(() => "x") })],
    });
    const definitions = JSON.stringify({ workflows: [{ name: "demo", steps: [{ agent: WRITER }] }] });
    const cwd = tempDir({ "replicate-agent.yaml": definitions });
    const dir = join(cwd, ".replicate-agent");
    await openElsewhere(dir);
    const running = startCli(["workflows", "run", "demo", "--input", '{"prompt": "tea"}'], {
      cwd,
      env: standIn.env,
    });
    await standIn.waitFor(() => standIn.requests.some(({ route }) => route === "stream"));
    if (signal) running.child.kill(signal);
    else finish();
    await running.done;
    expect(await statuses(openCopy(dir))).toEqual([status]);
  });
});

describe("closing", () => {
  it("leaves no log behind, which would be replayed over a restored runs.db", async () => {
    const dir = tempDir();
    const store = openSqliteStore(dir);
    await store.learn("key", () => 1);
    await store.close();
    expect(readdirSync(dir).filter((name) => name.startsWith("runs.db"))).toEqual(["runs.db"]);
  });

  it("copies in the commits of a process that was killed", async () => {
    const dir = tempDir();
    const source = `await create("a"); console.log("created"); process.stdin.resume();`;
    await (await startProgram(storeProgram(dir, source))).kill();
    runProgram(storeProgram(dir, "process.exit(0);"));
    expect(await statuses(openCopy(dir))).toEqual(["interrupted"]);
  });

  it("fails, and loses nothing, if a reader keeps commits out of runs.db", async () => {
    const dir = tempDir();
    const store = openSqliteStore(dir);
    const reader = new Sqlite(join(dir, "runs.db"));
    reader.exec("BEGIN; SELECT * FROM runs");
    await store.learn("key", () => 1);
    await expect(store.close()).rejects.toThrow("another program is reading it");
    reader.close();
    await openSqliteStore(dir).close();
    expect(await openCopy(dir).learnt("key")).toBe(1);
  });
});

describe("checkpoints", () => {
  /** Commits 20 MB, which fills the log several times. */
  const fill = (id) => `const hold = await create("${id}");
    for (let n = 0; n < 400; n += 1) {
      hold.append(note("x".repeat(50_000)));
      await store.claimant("job");
      await hold.sync();
    }`;

  it.skipIf(!hasStrace)(
    "write to runs.db only under the write lock, so that no commit can race them",
    async () => {
      const dir = tempDir();
      // This connection keeps the program's from being the last, which would lock the whole file instead.
      const store = openSqliteStore(dir);
      onTestFinished(() => store.close());
      let isLocked = false;
      const writes = { locked: 0, unlocked: 0 };
      for (const call of traceProgram(storeProgram(dir, fill("a")), "fcntl,pwrite64,write")) {
        // The write lock is byte 120 of the log's index.
        if (/runs\.db-shm>.*l_start=120,/.test(call)) isLocked = call.includes("F_WRLCK");
        if (/write(64)?\(\d+<.*runs\.db>/.test(call)) writes[isLocked ? "locked" : "unlocked"] += 1;
      }
      expect(writes.unlocked).toBe(0);
      expect(writes.locked).toBeGreaterThan(0);
    },
  );

  it("keep the log small", async () => {
    const dir = tempDir();
    await startProgram(storeProgram(dir, `${fill("a")} console.log("filled"); process.stdin.resume();`));
    expect(statSync(join(dir, "runs.db-wal")).size).toBeLessThan(10_000_000);
  });

  it("lose nothing when several processes make a store, fill it and close it at once", async () => {
    const dir = tempDir();
    const ids = ["a", "b", "c"];
    const exits = ids.map(async (id) => {
      const source = `console.log("open"); ${fill(id)} await store.close();`;
      return (await (await startProgram(storeProgram(dir, source))).closed)[0];
    });
    expect(await Promise.all(exits)).toEqual([0, 0, 0]);
    const copy = openCopy(dir);
    for (const id of ids) expect((await copy.records(id)).length).toBe(400);
  });
});
