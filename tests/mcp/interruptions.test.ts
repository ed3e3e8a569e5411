import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { gate, modelWith, URI, WRITER } from "../support/world.js";
import { CLIENTS, finish, ONE_CLIENT, project, SLOW } from "./support.js";

const TEA = { prompt: "tea" };
const STDIO = CLIENTS.filter(({ transport }) => transport === "stdio");
const POSTER = `workflows:
  - name: poster
    steps:
      - { id: picture, agent: ${SLOW}, with: { prompt: "\${{ prompt }}" } }
      - { agent: ${WRITER}, with: { prompt: caption } }
    output: steps.picture.output`;

const WITHOUT_JOBS = `registerProvider({ name: "local", run: work });
  agent({ name: "slow", provider: "local", model: "any" });`;

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 50 });

/** A workflow whose first job, which gives a file, runs until `open()`. */
async function poster(files = { "flows.yaml": POSTER }) {
  const { opened, open } = gate();
  const draw = (_, { file }) => opened.then(() => file("picture.png", "pixels"));
  const model = modelWith(SLOW, { prompt: { type: "string" } }, draw, { output: URI });
  const context = await project(files, { models: [model] });
  const { standIn, processes, runs } = context;
  const count = (route) => standIn.requests.filter((request) => request.route === route).length;
  const bought = () => standIn.predictions.map(({ model }) => model);
  return {
    ...context,
    open,
    count,
    bought,
    untilPolled: () => standIn.waitFor(() => count("get") > 0),
    untilPaused: () => until(async () => (await runs())[0]?.status === "paused"),
    untilNoProcess: () => until(() => processes().length === 0),
    expectPicture({ structuredContent: reply }) {
      expect(reply).toMatchObject({ status: "succeeded" });
      expect(readFileSync(reply.output.path, "utf8")).toBe("pixels");
      expect(bought()).toEqual([SLOW, WRITER]);
    },
  };
}

/** Makes a request that the test can cancel. */
function cancelable({ call, tools }, name, given) {
  const stop = new AbortController();
  const reply = call(name, given, { signal: stop.signal });
  reply.catch(() => {});
  return {
    async cancel() {
      stop.abort();
      await expect(reply).rejects.toThrow();
      await tools();
    },
  };
}

/** Runs the client's own timer out at the moment that `ready` resolves, however slow the machine is. */
async function timeOut({ call }, name, given, ready) {
  const timeout = 123_456;
  const timers = vi.spyOn(globalThis, "setTimeout");
  const reply = call(name, given, { timeout });
  await ready();
  const [expire] = timers.mock.calls.find(([, ms]) => ms === timeout);
  timers.mockRestore();
  expire();
  await expect(reply).rejects.toThrow(/timed out/);
}

describe.each(CLIENTS)("when the timer of the $sdk client runs out over $transport", (kind) => {
  it("collects the job, starts nothing new, and carries on when the call is repeated", async () => {
    const { standIn, connect, open, bought, untilPolled, untilPaused, expectPicture } = await poster();
    const connection = await connect(kind);
    await timeOut(connection, "poster", TEA, untilPolled);
    await connection.tools();
    open();
    await untilPaused();
    expect(bought()).toEqual([SLOW]);
    standIn.expire();
    expectPicture(await connection.call("poster", TEA));

    await connection.call("poster", TEA);
    expect(bought()).toEqual([SLOW, WRITER, SLOW, WRITER]);
  });

  it("gives the run to a repeat that arrives while it drains", async () => {
    const { connect, open, untilPolled, expectPicture } = await poster();
    const connection = await connect(kind);
    await timeOut(connection, "poster", TEA, untilPolled);
    const repeat = connection.call("poster", TEA);
    await connection.tools();
    open();
    expectPicture(await repeat);
  });
});

describe("a canceled request", () => {
  it("leaves a run that runs_wait carries on, after a restart too", async () => {
    const { connect, open, runs, untilPolled, untilPaused, expectPicture } = await poster();
    const first = await connect(ONE_CLIENT);
    const request = cancelable(first, "poster", TEA);
    await untilPolled();
    await request.cancel();
    open();
    await untilPaused();
    await first.kill();
    const [{ id }] = await runs();
    expectPicture(await (await connect(ONE_CLIENT)).call("runs_wait", { id }));
  });

  it("does not stop a run that another request follows", async () => {
    const { connect, open, runs, untilPolled, expectPicture } = await poster();
    const connection = await connect(ONE_CLIENT);
    const request = cancelable(connection, "poster", TEA);
    await untilPolled();
    const [{ id }] = await runs();
    const progress = [];
    const waiting = connection.call(
      "runs_wait",
      { id },
      { onprogress: ({ message }) => progress.push(message) },
    );
    await connection.tools();
    await request.cancel();
    open();
    expectPicture(await waiting);
    expect(progress).not.toContain(`Run ${id} resumed`);
  });
});

describe.each(STDIO)("when the $sdk client closes", (kind) => {
  it("has the job collected, so that a new client gets its file after it has expired", async () => {
    const { standIn, connect, open, bought, collectors, untilPolled, untilNoProcess, expectPicture } =
      await poster();
    const first = await connect(kind);
    first.call("poster", TEA).catch(() => {});
    await untilPolled();
    await first.client.close();
    expect(collectors()).toHaveLength(1);
    open();
    await untilNoProcess();
    expect(bought()).toEqual([SLOW]);

    standIn.expire();
    const second = await connect(kind);
    expectPicture(await second.call("poster", TEA));
    await second.client.close();
    expect(collectors()).toEqual([]);
  });
});

describe("a server that closes", () => {
  it("is followed by one that waits for the collector, and then carries on", async () => {
    const { standIn, connect, open, count, collectors, untilPolled, expectPicture } = await poster();
    const first = await connect(ONE_CLIENT);
    first.call("poster", TEA).catch(() => {});
    await untilPolled();
    await first.client.close();
    const polls = count("get");
    await standIn.waitFor(() => count("get") > polls + 1);

    const second = await connect(ONE_CLIENT, { flags: ["--wait", "0.5"] });
    const reply = await second.call("poster", TEA);
    expect([reply.structuredContent.status, collectors().length]).toEqual(["running", 1]);
    open();
    expectPicture(await finish(second, reply));
    await until(() => collectors().length === 0);
  });

  it("has a job collected whose create is still unanswered when it is killed", async () => {
    const { standIn, connect, open, untilNoProcess, expectPicture } = await poster();
    standIn.inject({ route: "create", accepted: true, hang: true });
    const first = await connect(ONE_CLIENT);
    first.call("poster", TEA).catch(() => {});
    await standIn.waitFor(() => standIn.predictions.length === 1);
    await first.client.close();
    open();
    await untilNoProcess();
    standIn.expire();
    expectPicture(await (await connect(ONE_CLIENT)).call("poster", TEA));
  });

  /** Code for a call that says when it has begun, and lasts until the test writes the file `finish`. */
  const lasting = `import { appendFileSync, existsSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { agent, registerProvider, tool } from "@replicate-agent/engine";
    async function work() {
      appendFileSync("calls", "call\\n");
      while (!existsSync("finish")) await setTimeout(20);
      return "done";
    }
    process.on("SIGTERM", () => appendFileSync("signaled", ""));`;

  it.each([
    ["a call on a provider without jobs", WITHOUT_JOBS],
    ["a tool", `tool({ name: "slow" }, work);`],
  ])("lets %s finish, also after SIGTERM", async (_, definition) => {
    const { dir, connect, untilNoProcess } = await poster({ "flows.mjs": `${lasting}\n${definition}` });
    const first = await connect(ONE_CLIENT);
    const reply = first.call("slow", TEA);
    await until(() => existsSync(join(dir, "calls")));
    const killed = first.kill("SIGTERM");
    await until(() => existsSync(join(dir, "signaled")));
    writeFileSync(join(dir, "finish"), "");
    expect((await reply).structuredContent.output).toBe("done");
    await killed;
    await untilNoProcess();
    expect(readFileSync(join(dir, "calls"), "utf8")).toBe("call\n");
  });

  it("keeps a run until its tool has finished, and then leaves its job to the collector", async () => {
    const { dir, standIn, connect, open, untilPolled, untilNoProcess } = await poster({
      "flows.mjs": `${lasting}
        tool({ name: "slow" }, work);
        agent({
          name: "both",
          tools: ["slow"],
          handler: (input, { callTool, callAgent }) => Promise.all([callTool("slow", {}), callAgent("${SLOW}", input)]),
        });`,
    });
    const first = await connect(ONE_CLIENT);
    first.call("both", TEA).catch(() => {});
    await untilPolled();
    await until(() => existsSync(join(dir, "calls")));
    const killed = first.kill("SIGTERM");
    await until(() => existsSync(join(dir, "signaled")));
    writeFileSync(join(dir, "finish"), "");
    await killed;
    open();
    await untilNoProcess();

    standIn.expire();
    const { output } = (await (await connect(ONE_CLIENT)).call("both", TEA)).structuredContent;
    expect([output[0], readFileSync(output[1].path, "utf8")]).toEqual(["done", "pixels"]);
    expect([readFileSync(join(dir, "calls"), "utf8"), standIn.predictions.length]).toEqual(["call\n", 1]);
  });

  it("makes a call without a job again, if it was killed before the call had finished", async () => {
    const { dir, connect, untilNoProcess } = await poster({ "flows.mjs": `${lasting}\n${WITHOUT_JOBS}` });
    const first = await connect(ONE_CLIENT);
    first.call("slow", TEA).catch(() => {});
    await until(() => existsSync(join(dir, "calls")));
    await first.client.close();
    await untilNoProcess();
    writeFileSync(join(dir, "finish"), "");
    expect((await (await connect(ONE_CLIENT)).call("slow", TEA)).structuredContent.output).toBe("done");
  });
});
