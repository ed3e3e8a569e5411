import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";
import { PAINTER, WRITER } from "../support/world.js";
import { cluster, SLOW, textOf, until, workflows } from "./support/cluster.js";
import { replay } from "./support/replay.js";
import { startTemporal } from "./support/server.js";

const DEMO = workflows({ demo: [{ agent: WRITER }, { agent: SLOW, fallback: WRITER }, { agent: PAINTER }] });
const ONE_EACH = ["succeeded", "succeeded", "succeeded"];

// The second worker starts once the first has the step, so that it is known which to kill.
describe("a worker", () => {
  it("that is killed while polling leaves the run to the other, which finds the prediction in the history", async () => {
    const { startWorker, midRun, finish, statuses, histories, standIn, count } = await cluster(DEMO);
    const first = await startWorker();
    const { running, id } = await midRun("demo");
    await startWorker();
    await first.kill();
    const history = textOf(await histories(id));
    expect(history).toContain("call.intended");
    expect(history).toContain(standIn.predictions[1].id);
    finish();
    expect([(await running.done).code, statuses(), count("list")]).toEqual([0, ONE_EACH, 0]);
    await replay(await histories(id));
  });

  it("that is killed between a create and its reply leaves the prediction for the other to claim", async () => {
    const { startWorker, midRun, finish, statuses, standIn } = await cluster(DEMO);
    standIn.inject({ route: "create", skip: 1, accepted: true, hang: true });
    const first = await startWorker();
    const { running } = await midRun("demo", () => standIn.predictions.length === 2);
    await startWorker();
    await first.kill();
    finish();
    expect([(await running.done).code, statuses()]).toEqual([0, ONE_EACH]);
  });

  it("that is told to stop leaves its job running for the other", async () => {
    const { startWorker, midRun, finish, statuses } = await cluster(DEMO);
    const first = await startWorker({ flags: ["--drain", "0"] });
    const { running } = await midRun("demo");
    await startWorker();
    expect(await first.kill("SIGTERM")).toBe(0);
    finish();
    const { code, events } = await running.done;
    expect([code, statuses()]).toEqual([0, ONE_EACH]);
    expect(events().filter(({ type }) => type === "step.paused")).toEqual([]);
  });

  it("that wakes after its step has gone to the other buys nothing, and is not counted twice", async () => {
    const priced = workflows({ demo: [SLOW, WRITER].map((agent) => ({ agent, estimated_cost: 1 })) });
    const { startWorker, midRun, finish, statuses, count, json } = await cluster(priced);
    const first = await startWorker();
    const { running, id } = await midRun("demo");
    first.signal("SIGSTOP");
    await startWorker();
    const polls = count("get");
    await until(() => count("get") > polls);
    first.signal("SIGCONT");
    finish();
    expect([(await running.done).code, statuses()]).toEqual([0, ["succeeded", "succeeded"]]);
    await first.kill("SIGTERM");
    expect((await json("runs", "show", id)).cost.usd).toBe(2);
  });
});

describe("the submitting CLI", () => {
  it("can be killed, or told to stop, and attach again", async () => {
    const { twoWorkers, midRun, start, finish, statuses, json, cli } = await cluster(DEMO);
    await twoWorkers();
    const { running, id } = await midRun("demo");
    running.child.kill("SIGKILL");
    await running.done;
    expect(await json("runs", "list")).toMatchObject([{ id, status: "running" }]);
    expect((await cli("runs", "resume", id, "--budget", "5")).stderr).toContain("its budget cannot change");

    const second = start("runs", "resume", id);
    await until(() => second.events().length > 1);
    second.child.kill("SIGTERM");
    const left = await second.done;
    expect([left.code, left.stderr]).toEqual([
      3,
      expect.stringMatching(`goes on[^]*runs resume ${id} --temporal`),
    ]);

    const third = start("runs", "resume", id);
    await until(() => third.events().length > 1);
    finish();
    const { code, events } = await third.done;
    expect([code, statuses()]).toEqual([0, ONE_EACH]);
    expect(events().flatMap(({ type, step }) => (type === "step.succeeded" ? step : []))).toEqual([
      "writer",
      "slow",
      "painter",
    ]);
  });

  it("need not come back for the run to finish", async () => {
    const { twoWorkers, midRun, finish, statuses, json } = await cluster(DEMO);
    await twoWorkers();
    const { running, id } = await midRun("demo");
    running.child.kill("SIGKILL");
    finish();
    await until(async () => (await json("runs", "show", id)).status === "succeeded");
    expect(statuses()).toEqual(ONE_EACH);
  });
});

describe("the server", () => {
  it("can be killed mid-run and be away for longer than a heartbeat, and no request is made twice", async () => {
    const server = await startTemporal({ database: join(tempDir(), "temporal.db") });
    onTestFinished(server.kill);
    const log = join(tempDir(), "requests");
    const definitions = {
      ...workflows({ demo: [{ parallel: [{ agent: SLOW }, { agent: "jobless" }] }, { agent: PAINTER }] }),
      "replicate-agent.config.ts": `
        import { appendFileSync, existsSync } from "node:fs";
        import { setTimeout } from "node:timers/promises";
        import { agent, registerProvider } from "@replicate-agent/engine";
        registerProvider({ name: "mine", async run() {
          appendFileSync(process.env.LOG, "x");
          while (!existsSync(process.env.LOG + ".go")) await setTimeout(50);
          return "paid for";
        } });
        agent({ name: "jobless", provider: "mine" });`,
    };
    const { twoWorkers, midRun, finish, statuses } = await cluster(definitions, {
      address: server.address,
      env: { LOG: log },
    });
    await twoWorkers();
    const { running } = await midRun("demo");
    await until(() => existsSync(log));
    await server.kill();
    finish();
    await setTimeout(12_000);
    await server.start();
    await setTimeout(12_000);
    writeFileSync(`${log}.go`, "");
    expect([(await running.done).code, statuses(), readFileSync(log, "utf8")]).toEqual([
      0,
      ["succeeded", "succeeded"],
      "x",
    ]);
  });

  it("can lose its database, and a resume still buys nothing again", async () => {
    const server = await startTemporal();
    onTestFinished(server.kill);
    const { twoWorkers, midRun, finish, statuses, result } = await cluster(DEMO, { address: server.address });
    await twoWorkers();
    const { running, id } = await midRun("demo");
    await server.kill();
    await server.start();
    const { code, stderr } = await running.done;
    expect([code, stderr]).toEqual([3, expect.stringContaining("Temporal no longer has the run's workflow")]);
    finish();
    expect([(await result("runs", "resume", id)).code, statuses()]).toEqual([0, ONE_EACH]);
  });

  it("can terminate the workflow, and a resume still has its prediction", async () => {
    const { twoWorkers, midRun, finish, statuses, handle, result } = await cluster(DEMO);
    await twoWorkers();
    const { running, id } = await midRun("demo");
    await handle(id, (workflow) => workflow.terminate());
    expect((await running.done).code).toBe(3);
    finish();
    expect([(await result("runs", "resume", id)).code, statuses()]).toEqual([0, ONE_EACH]);
  });
});

it.each([
  ["Ctrl-C", ({ running }) => running.child.kill("SIGINT")],
  ["runs cancel", ({ cli, id }) => cli("runs", "cancel", id)],
  ["Temporal's own cancel", ({ handle, id }) => handle(id, (workflow) => workflow.cancel())],
])("%s reaches the prediction, with no fallback", async (_, cancel) => {
  const context = await cluster(DEMO);
  await context.twoWorkers();
  const { running, id } = await context.midRun("demo");
  await cancel({ ...context, running, id });
  expect([(await running.done).code, context.statuses()]).toEqual([130, ["succeeded", "canceled"]]);
});

it("says why a run waits after a redeploy with other definitions, and still cancels its prediction", async () => {
  const { startWorker, midRun, statuses, histories } = await cluster(DEMO);
  const old = await startWorker({ flags: ["--drain", "0"] });
  const { running, id } = await midRun("demo");
  await startWorker({ own: workflows({ demo: [{ agent: WRITER }] }) });
  await old.kill("SIGTERM");
  await until(() => running.output.stdout.includes("Their definitions differ"));
  running.child.kill("SIGINT");
  expect([(await running.done).code, statuses()]).toEqual([130, ["succeeded", "canceled"]]);
  await replay(await histories(id));
});

it("does not start a worker with another folder than the others have", async () => {
  const { startWorker } = await cluster(DEMO);
  await startWorker();
  await expect(startWorker({ flags: ["--files", tempDir()] })).rejects.toThrow("The worker ended with 2");
});
