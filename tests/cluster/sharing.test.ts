import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, inject, it } from "vitest";
import { ONE_CLIENT, project } from "../mcp/support.js";
import { collector } from "../support/collector.js";
import { modelWith, PAINTER, URI, WRITER } from "../support/world.js";
import { cluster, SLOW, textOf, until, workflows } from "./support/cluster.js";

const each = (count, step) => [{ foreach: `range(${count})`, steps: [step] }];
const PAID = { agent: WRITER, with: { prompt: "item ${{ item }}" }, estimated_cost: 0.04 };

describe("across workers", () => {
  it("a run's budget holds, and a resume buys only the rest", async () => {
    const { twoWorkers, result, runArgs, standIn } = await cluster(workflows({ wide: each(60, PAID) }));
    await twoWorkers();
    const paused = await result(...runArgs("wide"), "--budget", "1");
    expect([paused.code, paused.error.code, paused.cost.usd, standIn.predictions.length]).toEqual([
      3,
      "over_budget",
      1,
      25,
    ]);
    const { code, cost } = await result("runs", "resume", paused.id, "--budget", "2.4");
    expect([code, cost.usd, standIn.predictions.length]).toEqual([0, 2.4, 60]);
  });

  it("identical creates whose replies are lost each claim a prediction of their own", async () => {
    const models = [textModel("acme/counter", { reply: (_, { index }) => `sample ${index}` })];
    const same = { agent: "acme/counter", with: { prompt: "${{ 'same' }}" } };
    const { twoWorkers, result, runArgs, standIn } = await cluster(workflows({ wide: each(12, same) }), {
      models,
    });
    await twoWorkers();
    standIn.inject({ route: "create", accepted: true, drop: true, times: 12 });
    const { output } = await result(...runArgs("wide"), "--cache");
    expect([new Set(output.value).size, standIn.predictions.length]).toEqual([12, 12]);
    const again = await result(...runArgs("wide"), "--cache");
    expect([again.output.value.toSorted(), standIn.predictions.length]).toEqual([
      output.value.toSorted(),
      12,
    ]);
  });

  it("the account's limit holds, also over several runs", async () => {
    const definitions = {
      ...workflows({ wide: each(10, { ...PAID, agent: "limited" }) }),
      "replicate-agent.config.ts": `
        import { agent, registerProvider } from "@replicate-agent/engine";
        import { replicate } from "@replicate-agent/providers";
        registerProvider({ ...replicate(), name: "small", startsPerMinute: 14 });
        agent({ name: "limited", provider: "small", model: "${WRITER}" });`,
    };
    const { twoWorkers, result, runArgs, standIn } = await cluster(definitions);
    await twoWorkers();
    standIn.throttle({ creates: 14, perMs: 60_000 });
    const results = await Promise.all([1, 2].map(() => result(...runArgs("wide"))));
    const refused = standIn.requests.filter(({ status }) => status === 429);
    expect([results.map(({ code }) => code), standIn.predictions.length, refused]).toEqual([[0, 0], 20, []]);
  });

  it("the submitter's files arrive, the result's come back, and secrets are kept nowhere", async () => {
    const secret = "hf_not_a_real_token";
    const reader = modelWith(
      "acme/reader",
      { audio: URI, hf_token: { type: "string" } },
      () => "a transcript",
    );
    const steps = [
      { agent: "acme/reader", input_map: { audio: "audio", hf_token: "key" } },
      { agent: PAINTER },
    ];
    const context = await cluster(workflows({ listen: steps }), {
      models: [reader],
      files: { "talk.mp3": "some sound" },
    });
    await context.twoWorkers();
    const { code, id } = await context.result(
      ...context.runArgs("listen", { audio: "talk.mp3", key: secret }),
      "--out",
      "out",
    );
    expect([code, context.standIn.predictions[0].input.hf_token]).toEqual([0, secret]);
    expect(readdirSync(join(context.cwd, "out"))).toEqual(["painter.png"]);
    const kept = context.sharedText() + textOf(await context.histories(id));
    expect(kept).toContain("some sound");
    expect(kept).not.toContain(secret);
  });
});

describe("an approval", () => {
  const ask = { id: "ask", approval: "Go on?" };

  it("is a signal that carries a paused run on", async () => {
    const { twoWorkers, result, runArgs, histories, statuses } = await cluster(
      workflows({ demo: [{ agent: WRITER }, ask, { agent: PAINTER }] }),
    );
    await twoWorkers();
    const { code, id } = await result(...runArgs("demo"));
    expect([code, (await result("runs", "approve", id)).code, statuses()]).toEqual([
      3,
      0,
      ["succeeded", "succeeded"],
    ]);
    const [{ events }] = await histories(id);
    expect(
      events.flatMap((event) => event.workflowExecutionSignaledEventAttributes?.signalName ?? []),
    ).toEqual(["answer"]);
  });

  it("that is given while other steps are running is not lost", async () => {
    const { twoWorkers, midRun, start, finish, json, statuses } = await cluster(
      workflows({ demo: [{ parallel: [ask, { agent: SLOW }] }, { agent: PAINTER }] }),
    );
    await twoWorkers();
    const { running, id } = await midRun("demo");
    await until(async () => (await json("runs", "show", id)).approvals.length === 1);
    const approving = start("runs", "approve", id);
    await until(() => approving.events().length > 0);
    finish();
    expect([(await running.done).code, (await approving.done).code, statuses()]).toEqual([
      0,
      0,
      ["succeeded", "succeeded"],
    ]);
  });
});

describe("a worker whose definitions differ", () => {
  const shouting = (mark) => ({
    ...workflows({ demo: [{ agent: WRITER }, { agent: "shout" }, ...each(6, PAID)] }),
    "replicate-agent.config.ts": `import { agent } from "@replicate-agent/engine"; agent({ name: "shout", handler: (text) => text + "${mark}" });`,
  });

  it("refuses the run before anything is spent, and leaves it to one whose do not", async () => {
    const { startWorker, cli, result, runArgs, standIn } = await cluster(shouting("!"));
    await startWorker({ own: shouting("?") });
    const { code, stderr } = await cli(...runArgs("demo"));
    expect([code, stderr, standIn.predictions]).toEqual([
      2,
      expect.stringContaining('differ in agent "shout"'),
      [],
    ]);
    await startWorker();
    expect((await result(...runArgs("demo"))).steps[1].value).toMatch(/!$/);
  });

  it("refuses a run whose step differs only in allow_empty", async () => {
    const { startWorker, cli, runArgs, standIn } = await cluster(
      workflows({ demo: [{ agent: WRITER, allow_empty: true }] }),
    );
    await startWorker({ own: workflows({ demo: [{ agent: WRITER }] }) });
    const { code, stderr } = await cli(...runArgs("demo"));
    expect([code, stderr, standIn.predictions]).toEqual([
      2,
      expect.stringContaining('differ in workflow "demo"'),
      [],
    ]);
  });
});

it("runs a batch within its budget, goes on after the CLI is killed, and pays for no row twice", async () => {
  const rows = `sku,topic\n${Array.from({ length: 12 }, (_, n) => `p${n},product ${n}\n`).join("")}`;
  const steps = [
    { agent: WRITER, input_map: { prompt: "topic" }, estimated_cost: 0.01 },
    { agent: SLOW, estimated_cost: 0.04 },
  ];
  const { twoWorkers, start, result, standIn, finish, cwd } = await cluster(workflows({ demo: steps }), {
    files: { "rows.csv": rows },
  });
  await twoWorkers();
  const batch = ["workflows", "batch", "demo", "--input", "rows.csv", "--out", "out", "--key", "sku"];
  const killed = start(...batch, "--budget", "0.26");
  await until(() => standIn.predictions.length === 10);
  killed.child.kill("SIGKILL");
  const second = start(...batch);
  await until(() => second.output.stdout.includes("still on the workers"));
  finish();
  expect([(await second.done).code, standIn.predictions.length]).toEqual([3, 11]);
  const { code, cost } = await result(...batch, "--budget", "1");
  expect([code, cost.usd, standIn.predictions.length]).toEqual([0, 0.6, 24]);
  expect(readFileSync(join(cwd, "out/results.csv"), "utf8").match(/late/g).length).toBeGreaterThanOrEqual(12);
});

it("makes one trace of the submitter's span and the workers'", async () => {
  const { env, tree, spans, text } = await collector();
  const { twoWorkers, result, runArgs } = await cluster(workflows({ demo: each(4, PAID) }), { env });
  const workers = await twoWorkers();
  expect((await result(...runArgs("demo"))).code).toBe(0);
  await Promise.all(workers.map(({ kill }) => kill("SIGTERM")));
  const step = `invoke_workflow demo > invoke_agent ${WRITER}`;
  expect(tree()).toEqual([
    "invoke_workflow demo",
    ...Array(4).fill(step),
    ...Array(4).fill(`${step} > generate_content ${WRITER}`),
  ]);
  expect(new Set(spans().map(({ service }) => service))).toEqual(
    new Set(["replicate-agent", "replicate-agent-worker"]),
  );
  expect(text()).not.toContain("item 1");
});

it("serves MCP from the workers, under one budget for all calls", async () => {
  const { twoWorkers, standIn, cwd, env } = await cluster(
    workflows({ demo: [{ ...PAID, with: { prompt: "${{ topic }}" } }] }),
  );
  await twoWorkers();
  const server = await project({});
  const flags = ["--temporal", inject("temporal"), "--budget", "0.1"];
  const { call } = await server.connect(ONE_CLIENT, { flags, cwd, env });
  const topics = ["tea", "coffee", "cocoa"];
  const replies = await Promise.all(topics.map((topic) => call("demo", { topic })));
  expect([
    replies.map(({ structuredContent }) => structuredContent.status).sort(),
    standIn.predictions.length,
  ]).toEqual([["paused", "succeeded", "succeeded"], 2]);
});
