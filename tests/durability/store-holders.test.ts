import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { textModel } from "@replicate-agent/testing";
import Sqlite from "libsql";
import { describe, expect, it, onTestFinished } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { runProgram, startProgram, storeProgram } from "../support/program.js";
import { tempDir } from "../support/temp.js";
import { CRITIC, gate, PAINTER, standInWith } from "../support/world.js";

const RUN = { id: "a", workflow: "w", offline: false };

function open(dir) {
  const store = openSqliteStore(dir);
  onTestFinished(() => store.close());
  return store;
}

/** A process that holds the run `a`, and does nothing more. */
const startHolder = (dir) =>
  startProgram(storeProgram(dir, `await create("a"); console.log("held"); process.stdin.resume();`));

/** A CLI that is waiting for the first of two predictions. */
async function midRun() {
  const { opened, open: finish } = gate();
  const standIn = await standInWith({ models: [textModel(CRITIC, { reply: () => opened.then(() => "x") })] });
  const workflows = [{ name: "demo", steps: [{ agent: CRITIC }, { agent: PAINTER }] }];
  const options = {
    cwd: tempDir({ "replicate-agent.yaml": JSON.stringify({ workflows }) }),
    env: standIn.env,
  };
  const running = startCli(["workflows", "run", "demo", "--input", '{"prompt": "tea"}', "--json"], options);
  onTestFinished(() => void running.child.kill("SIGKILL"));
  const streams = () => standIn.requests.filter(({ route }) => route === "stream").length;
  await standIn.waitFor(() => running.events().length > 0 && streams() === 1);
  const resume = () => cli(["runs", "resume", running.events()[0].run], options);
  return { standIn, running, streams, resume, finish, dir: join(options.cwd, ".replicate-agent") };
}

const deleteFolder = (holders) => rmSync(holders, { recursive: true });

// Windows refuses to delete a file that SQLite has open.
describe.skipIf(process.platform === "win32").each([
  ["deleted", deleteFolder],
  [
    "deleted and made again",
    (holders) => {
      deleteFolder(holders);
      mkdirSync(holders);
    },
  ],
  [
    "replaced by a copy",
    (holders) => {
      renameSync(holders, `${holders}.old`);
      cpSync(`${holders}.old`, holders, { recursive: true });
    },
  ],
])("when holders/ is %s", (_, disturb) => {
  it("a run that is waiting for a prediction cannot be resumed, and buys each step once", async () => {
    const { standIn, running, streams, resume, finish, dir } = await midRun();
    // A stopped process cannot make its lock file again.
    running.child.kill("SIGSTOP");
    disturb(join(dir, "holders"));
    const second = resume();
    await Promise.race([second, standIn.waitFor(() => streams() === 2).catch(() => {})]);
    running.child.kill("SIGCONT");
    finish();
    expect(await second).toMatchObject({ code: 2, stderr: expect.stringContaining("already running") });
    expect([(await running.done).code, standIn.predictions.length]).toEqual([0, 2]);
  });

  it("a holder keeps its run while it lives, and is replaced as soon as it dies", async () => {
    const dir = tempDir();
    const holder = await startHolder(dir);
    disturb(join(dir, "holders"));
    const store = open(dir);
    await expect(store.hold("a")).rejects.toMatchObject({ code: "run_held" });
    await expect(store.remove("a")).rejects.toMatchObject({ code: "run_held" });
    await holder.kill();
    await store.hold("a");
  });
});

describe("a holder", () => {
  it.skipIf(process.platform === "win32")(
    "makes its lock again, for processes in other containers",
    async () => {
      const dir = tempDir();
      const hold = await open(dir).create(RUN);
      const [name] = readdirSync(join(dir, "holders"));
      deleteFolder(join(dir, "holders"));
      await hold.cancelRequested();
      const probe = new Sqlite(join(dir, "holders", name));
      expect(() => probe.exec("SELECT 1 FROM sqlite_master")).toThrow("locked");
      probe.close();
    },
  );

  it("lets its runs go when it closes the store, though its process lives on", async () => {
    const dir = tempDir();
    const store = open(dir);
    await store.create(RUN);
    await store.close();
    expect(runProgram(storeProgram(dir, `console.log((await store.get("a")).status)`))).toBe("interrupted\n");
  });

  it("is replaced when it was a worker thread that has been terminated", async () => {
    const dir = tempDir();
    const inWorker = `import("@replicate-agent/store-sqlite").then(async ({ openSqliteStore }) => {
      await openSqliteStore(${JSON.stringify(dir)}).create(${JSON.stringify(RUN)});
      (await import("node:worker_threads")).parentPort.postMessage("held");
      setInterval(() => {}, 1000);
    })`;
    const source = `const { Worker } = await import("node:worker_threads");
      const worker = new Worker(${JSON.stringify(inWorker)}, { eval: true });
      await new Promise((resolve) => worker.once("message", resolve));
      const before = (await store.get("a")).status;
      await worker.terminate();
      console.log(before, (await store.get("a")).status);`;
    expect(runProgram(storeProgram(dir, source))).toBe("running interrupted\n");
  });

  it("does not hold the runs in a copy of its state folder", async () => {
    const [dir, copy] = [tempDir(), tempDir()];
    await startHolder(dir);
    cpSync(dir, copy, { recursive: true });
    await open(copy).hold("a");
  });

  it("removes the lock files of killed processes, and no others", async () => {
    const dir = tempDir();
    await (await startHolder(dir)).kill();
    const holders = join(dir, "holders");
    const [dead] = readdirSync(holders);
    writeFileSync(join(holders, "notes.txt"), "");
    await open(dir).create({ ...RUN, id: "b" });
    runProgram(storeProgram(dir, `await create("c");`));
    expect(readdirSync(holders)).not.toContain(dead);
    expect(readdirSync(holders)).toHaveLength(2);
  });
});

describe("a hold that is lost", () => {
  /** Makes the holder look dead, as it does from another container while its lock file is missing. */
  function disown(dir) {
    const database = new Sqlite(join(dir, "runs.db"));
    database.exec("PRAGMA busy_timeout = 30000; UPDATE runs SET holder = 'gone'");
    database.close();
  }

  const ended = { type: "call.ended", call: "c", model: "m", cost: 1, status: "succeeded", value: 1, at: 1 };

  it("writes no record, cost or status, while the store's other runs go on", async () => {
    const dir = tempDir();
    const [first, second] = [open(dir), open(dir)];
    const lost = await first.create(RUN);
    disown(dir);
    await second.hold("a");
    const kept = await first.create({ ...RUN, id: "b" });
    lost.append(ended);
    kept.append(ended);
    expect(await Promise.allSettled([lost.sync(), kept.sync()])).toMatchObject([
      { reason: { code: "run_held" } },
      { status: "fulfilled" },
    ]);
    await expect(lost.release("failed")).rejects.toMatchObject({ code: "run_held" });
    await first.close();
    expect([await second.records("a"), await second.records("b")]).toEqual([[], [ended]]);
    expect(await second.costs()).toMatchObject([{ run: "b" }]);
    expect((await open(dir).get("a")).status).toBe("running");
  });

  it("does not come back when its store holds the run again", async () => {
    const store = open(tempDir());
    const old = await store.create(RUN);
    await Promise.all([old.sync(), old.release("paused")]);
    await store.hold("a");
    old.append(ended);
    await expect(old.sync()).rejects.toMatchObject({ code: "run_held" });
    await old.release("failed");
    expect([await store.records("a"), (await store.get("a")).status]).toEqual([[], "running"]);
  });

  it("stops its process before the next create, and leaves the job to the new holder", async () => {
    const { standIn, running, streams, resume, finish, dir } = await midRun();
    disown(dir);
    const second = resume();
    await standIn.waitFor(() => streams() === 2);
    finish();
    const [lost, taken] = await Promise.all([running.done, second]);
    expect([taken.code, standIn.predictions.length]).toEqual([0, 2]);
    expect([lost.code, lost.events().at(-1).error.code]).toEqual([3, "run_held"]);
  });
});
