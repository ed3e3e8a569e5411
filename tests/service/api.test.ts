import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime, registerWorkflow, showRun, workflow } from "@replicate-agent/engine";
import { createApi } from "@replicate-agent/server";
import { describe, expect, it } from "vitest";
import { all, brief, expectNumbered, kept, library, served, until, WORKFLOWS } from "./support.js";

const TEA = { topic: "tea" };
const withKey = (key) => ({ headers: { "idempotency-key": key } });

it("lists workflows with their input schemas and graphs, and says which fail their check", async () => {
  const { get } = await served({ workflows: { typo: [{ agent: "acme/writer", with: { promt: "x" } }] } });
  const workflows = Object.fromEntries((await get("/workflows")).workflows.map((each) => [each.name, each]));
  expect(workflows.poster).toMatchObject({
    inputSchema: { properties: { topic: {} } },
    graph: [
      { id: "picture", label: "acme/painter" },
      { id: "review", parents: ["picture"] },
      { id: "caption" },
    ],
    mermaid: expect.stringContaining("flowchart"),
  });
  expect(workflows.branches.graph[0].steps[1].steps).toHaveLength(3);
  expect(workflows.typo.error.message).toContain("prompt");
});

it("answers 202 at once, and then shows the run as the library does", async () => {
  const { call, get, stopped, finish, runtime } = await served();
  const { status, body, headers } = await call("POST", "/runs", {
    workflow: "essay",
    input: TEA,
    budget: 1,
    labels: { customer: "acme" },
  });
  expect([status, headers.get("location")]).toEqual([202, `/api/runs/${body.id}`]);
  expect(await get(`/runs/${body.id}`)).toMatchObject({ status: "running", labels: { customer: "acme" } });
  finish();
  const run = await stopped(body.id);
  expect(run).toEqual({
    ...(await showRun(runtime.store, body.id)),
    status: "succeeded",
    settings: { budget: 1 },
  });
});

it.each([
  ["POST", "/runs", { workflow: "nope" }, 404, "unknown_workflow", "nope"],
  ["POST", "/runs", { workflow: "note" }, 422, "unknown_name", "topic"],
  ["POST", "/runs", { workflow: "note", inputs: TEA }, 400, "invalid_request", 'Did you mean "input"'],
  ["POST", "/runs", { workflow: "note", input: TEA, budget: "1" }, 400, "invalid_request", "budget"],
  [
    "POST",
    "/runs",
    { workflow: "note", input: TEA, labels: { "no good": "x" } },
    422,
    "invalid_option",
    "labels",
  ],
  [
    "POST",
    "/runs",
    { workflow: "note", input: JSON.parse(`${"[".repeat(300)}${"]".repeat(300)}`) },
    422,
    "not_data",
    "nested",
  ],
  ["POST", "/runs", [], 400, "invalid_request", "object"],
  ["POST", "/runs/nope/approve", {}, 404, "unknown_run", "nope"],
  ["GET", "/runs/nope/events", undefined, 404, "unknown_run", "nope"],
  ["GET", "/runs?limit=201", undefined, 400, "invalid_request", "200"],
  ["GET", "/runs?status=done", undefined, 400, "invalid_request", "succeeded"],
  ["GET", "/runs?stauts=failed", undefined, 400, "invalid_request", 'Did you mean "status"'],
  ["GET", "/runs?label=acme", undefined, 400, "invalid_request", "NAME=VALUE"],
  ["GET", "/runs?cursor=nonsense", undefined, 400, "invalid_request", "cursor"],
  ["GET", "/batches/nope/rows", undefined, 404, "unknown_batch", "nope"],
  ["PUT", "/runs", undefined, 404, "not_found", "openapi.json"],
])("refuses %s %s with %j as a problem", async (method, path, json, status, code, words) => {
  const { call, runtime } = await served();
  expect(await call(method, path, json)).toMatchObject({
    status,
    body: { status, code, detail: expect.stringContaining(words) },
  });
  expect(await runtime.store.list()).toEqual([]);
});

it("takes an empty body for no options, and refuses one that is not JSON", async () => {
  const { send, run, stopped } = await served();
  const { id } = await run("gated");
  const approve = async (body, type) =>
    (await send("POST", `/runs/${id}/approve`, { body, headers: { "content-type": type } })).status;
  expect(await approve('{"pick":2}', "application/x-www-form-urlencoded")).toBe(415);
  expect(await approve("{pick:2}", "application/json")).toBe(400);
  expect(await approve("", "application/json")).toBe(202);
  expect(await stopped(id)).toMatchObject({ status: "succeeded" });
});

it("refuses a body past the limit without waiting for it, whether or not it says its length", async () => {
  const { raw, call, token } = await served();
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  expect(await raw("POST", "/api/runs", { ...headers, "content-length": 1e9 }, "{")).toMatchObject({
    status: 413,
  });

  let pieces = 0;
  const endless = new ReadableStream({
    pull: (stream) => (++pieces < 70 ? stream.enqueue(Buffer.alloc(65_536, " ")) : new Promise(() => {})),
  });
  expect(await call("POST", "/runs", undefined, { headers, body: endless })).toMatchObject({
    status: 413,
    body: { code: "too_large" },
  });
});

it("gives a provider's refusal of its own key as 502, so that it is not taken for the caller's", async () => {
  const { call } = await served({ provider: { token: "r8_wrong_0123456789" } });
  expect(await call("POST", "/runs", { workflow: "note", input: TEA })).toMatchObject({
    status: 502,
    body: { code: "unauthenticated" },
  });
});

it("gives a key one run, and 409 for another input", async () => {
  const { post, call, stopped, prompts } = await served();
  const { id } = await post("/runs", { workflow: "note", input: TEA }, withKey("k"));
  await stopped(id);
  expect(await post("/runs", { workflow: "note", input: TEA }, withKey("k"))).toEqual({ id });
  expect(
    await call("POST", "/runs", { workflow: "note", input: { topic: "rum" } }, withKey("k")),
  ).toMatchObject({ status: 409, body: { code: "key_conflict" } });
  expect(prompts()).toEqual(["tea"]);
});

it("pages and filters runs, and a new run shifts no page", async () => {
  const { get, run, runtime } = await served();
  const ids = [];
  for (const n of [0, 1, 2, 3, 4])
    ids.unshift((await run(n % 2 ? "gated" : "note", TEA, { labels: { half: n < 3 ? "a=1" : "b" } })).id);
  const found = async (query) => (await get(`/runs?${query}`)).runs.map(({ id }) => ids.indexOf(id));
  expect(await found("status=paused")).toEqual([1, 3]);
  expect(await found("status=paused&status=succeeded&label=half=a=1")).toEqual([2, 3, 4]);
  expect(await found("workflow=note&label=half=b")).toEqual([0]);
  expect(await found("status=running")).toEqual([]);

  const seen = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await get(`/runs?limit=2${cursor && `&cursor=${cursor}`}`);
    seen.push(page.runs.map(({ id }) => id));
    cursor = page.next;
    await runtime.run("note", TEA);
  }
  expect(seen).toEqual([ids.slice(0, 2), ids.slice(2, 4), ids.slice(4)]);
});

describe("events", () => {
  it("are resumed by Last-Event-ID from any point, and end after the run has stopped", async () => {
    const { start, stream, finish } = await served();
    const id = await start("essay");
    const heard = [];
    while (heard.at(-1)?.type !== "run.finished") {
      // The listener hangs up after every event.
      for await (const event of stream(id, {
        headers: heard.length > 0 ? { "last-event-id": heard.at(-1).sent } : {},
      })) {
        if (!event.sent) continue;
        heard.push(event);
        break;
      }
      if (heard.length === 4) finish();
    }
    expectNumbered(heard);
    expect(heard).toEqual(await all(stream(id)));
    expect(heard.map(({ sent }) => Number(sent))).toEqual(heard.map(({ seq }) => seq));
    expect(await all(stream(id, { headers: { "last-event-id": heard.at(-1).sent } }))).toEqual([]);
  });

  it("keep a model's line breaks inside their event", async () => {
    const { start, stream } = await served();
    const topic = "a\n\nid: 99\ndata: {}\r\n\r\n";
    const events = kept(await all(stream(await start("note", { topic }))));
    expect(brief(events)).toHaveLength(4);
    expect(events[0].input).toEqual({ topic });
  });

  it("stop reading the store once their listener has vanished", async () => {
    const made = await library();
    let reads = 0;
    const { store } = made.runtime;
    const recordsAfter = store.recordsAfter.bind(store);
    const { id } = await made.runtime.start("essay", TEA);
    await made.slowJobs();
    store.recordsAfter = (...args) => ++reads && recordsAfter(...args);

    const api = createApi({ runtime: made.runtime });
    const response = await api(
      new Request(`http://localhost/api/runs/${id}/events`, {
        headers: { authorization: `Bearer ${api.token}` },
      }),
    );
    const reader = response.body.getReader();
    const reading = (async () => {
      while (!(await reader.read()).done);
    })();
    await until(() => reads > 2);
    await reader.cancel();
    await reading;
    const last = reads;
    await new Promise((resolve) => setTimeout(resolve, 600));
    expect(reads).toBe(last);
  });
});

describe("answers", () => {
  it("go from the list of questions to a new take, and a stale or repeated one gets 409", async () => {
    const { run, get, post, call, stopped, prompts } = await served();
    const { id } = await run("poster", TEA, { labels: { customer: "acme" } });
    const [first] = (await get("/approvals")).approvals;
    expect(first).toMatchObject({
      run: id,
      workflow: "poster",
      step: "review",
      redo: "picture",
      input: TEA,
      labels: { customer: "acme" },
    });
    expect(first.files).toEqual([first.takes[0].value.url]);

    await post(`/runs/${id}/reject`, { question: first.question, note: "bluer" });
    const [second] = (await stopped(id)).approvals;
    for (const verb of ["approve", "reject"])
      expect(await call("POST", `/runs/${id}/${verb}`, { question: first.question })).toMatchObject({
        status: 409,
        body: { code: "question_closed" },
      });

    const clicks = await Promise.all(
      [1, 2, 3].map(() => call("POST", `/runs/${id}/approve`, { question: second.question })),
    );
    expect(clicks.map(({ status }) => status).sort()).toEqual([202, 409, 409]);
    expect(await stopped(id)).toMatchObject({ status: "succeeded" });
    expect(prompts()).toEqual(["tea", "tea\nbluer", "caption tea"]);
    expect(await get("/approvals")).toEqual({ approvals: [], next: null });
  });

  it("cannot overturn a rejection by its question, but can by its step", async () => {
    const { run, post, call, stopped } = await served();
    const {
      id,
      approvals: [{ question }],
    } = await run("gated");
    await post(`/runs/${id}/reject`, { question });
    expect(await stopped(id)).toMatchObject({ status: "failed" });
    expect(await call("POST", `/runs/${id}/approve`, { question })).toMatchObject({ status: 409 });
    await post(`/runs/${id}/approve`, { step: "review" });
    expect(await stopped(id)).toMatchObject({ status: "succeeded" });
  });

  it("are taken while the run is at work, also by another server", async () => {
    const { start, get, post, serve, open, finish, stopped } = await served();
    const other = await serve(open());
    const id = await start("branches");
    await until(async () => (await get("/approvals")).approvals.length === 2);
    const first = await other.get("/approvals?limit=1");
    const second = await get(`/approvals?limit=1&cursor=${first.next}`);
    expect(second.next).toBeNull();
    await other.post(`/runs/${id}/approve`, { question: first.approvals[0].question });
    await post(`/runs/${id}/approve`, { question: second.approvals[0].question });
    expect(await get(`/runs/${id}`)).toMatchObject({ status: "running", approvals: [] });
    finish();
    expect(await stopped(id)).toMatchObject({ status: "succeeded" });
  });

  it("with a key are made once, even if they name no question", async () => {
    const { run, post, call, stopped, prompts } = await served();
    const { id } = await run("poster");
    const reject = () => post(`/runs/${id}/reject`, { note: "bluer" }, withKey("k"));
    await Promise.all([reject(), reject()]);
    await stopped(id);
    await reject();
    expect(await call("POST", `/runs/${id}/approve`, {}, withKey("k"))).toMatchObject({
      body: { code: "key_conflict" },
    });
    expect(await stopped(id)).toMatchObject({ status: "paused" });
    expect(prompts()).toEqual(["tea", "tea\nbluer"]);
  });
});

it("forecasts a redo, makes it once for a key, and goes back for free", async () => {
  const { run, get, post, call, stopped, prompts } = await served();
  const { id, output } = await run("note");
  expect(await call("POST", `/runs/${id}/redo`, { step: "draft", dryRun: true })).toMatchObject({
    status: 200,
    body: { usd: 0.01 },
  });
  const redo = () => post(`/runs/${id}/redo`, { step: "draft", set: { prompt: "rum" } }, withKey("k"));
  await Promise.all([redo(), redo()]);
  expect((await stopped(id)).output).toContain("rum");
  await redo();
  expect((await get(`/runs/${id}/takes?step=draft`)).takes).toMatchObject([
    { take: 1, current: false },
    { take: 2, current: true },
  ]);

  await post(`/runs/${id}/use`, { step: "draft", take: 1 });
  expect(await stopped(id)).toMatchObject({ output });
  expect(prompts()).toEqual(["tea", "rum"]);
});

it("resumes with more money, refuses to resume what is running, and cancels", async () => {
  const { run, post, call, slowJobs, standIn } = await served();
  const { id, error } = await run("essay", TEA, { budget: 0.01 });
  expect(error.code).toBe("over_budget");
  await post(`/runs/${id}/resume`, { budget: 1 });
  await slowJobs();
  expect(await call("POST", `/runs/${id}/resume`)).toMatchObject({
    status: 409,
    body: { code: "run_held", retryable: true },
  });
  expect(await post(`/runs/${id}/cancel`)).toEqual({ id, status: "canceled" });
  expect(standIn.predictions.map(({ status }) => status)).toEqual(["succeeded", "canceled"]);
});

it("shows a batch and its rows, without the row that an edit has replaced", async () => {
  const steps = [{ agent: "acme/critic", with: { prompt: "${{ sku }}" } }, ...WORKFLOWS.gated];
  const { runtime, dir, get, post, call, stopped } = await served({ workflows: { gated: steps } });
  const pass = (topics, limit) =>
    runtime.batch("gated", {
      rows: topics.map((topic, n) => ({ topic, sku: `sku-${n}`, shop: `shop ${n}` })),
      out: join(dir, "out"),
      limit,
    });
  await pass(["a", "b", "c"]);
  await pass(["a", "b", "edited", "d"], 3);
  const [batch] = (await get("/batches")).batches;
  const { approvals } = await get(`/approvals?batch=${batch.id}`);
  expect(approvals.map(({ input }) => input.topic).sort()).toEqual(["a", "b", "edited"]);

  const { run, question } = approvals.find(({ input }) => input.topic === "b");
  await post(`/runs/${run}/approve`, { question });
  await stopped(run);
  expect(await get(`/batches/${batch.id}`)).toMatchObject({
    rows: 4,
    counts: { succeeded: 1, paused: 2, pending: 1 },
    cost: { usd: 0.01 },
  });
  const first = await get(`/batches/${batch.id}/rows?limit=2`);
  expect(first.rows).toMatchObject([
    { key: "row-1", status: "paused" },
    { run, status: "succeeded", cost: { usd: 0.01 } },
  ]);
  expect(await get(`/batches/${batch.id}/rows?cursor=${first.next}`)).toMatchObject({
    rows: [{ status: "paused" }, { status: "pending" }],
    total: 4,
    next: null,
  });
  expect(await call("POST", `/runs/${batch.id}/resume`)).toMatchObject({ status: 404 });
});

it("adds costs up by model, step, day and label, and never shows an unpriced call as free", async () => {
  const { run, get } = await served({
    workflows: { unpriced: [{ id: "a", agent: "acme/critic", with: { prompt: "x" } }] },
  });
  await run("poster", TEA, { labels: { customer: "acme", day: "monday" } });
  await run("unpriced", {}, { labels: { customer: "zed" } });
  expect(await get("/costs?by=customer")).toMatchObject({
    total: { usd: 0.04, unpriced: 1 },
    models: [
      { model: "acme/painter", calls: 1 },
      { model: "acme/critic", unpriced: 1 },
    ],
    groups: [
      { name: "acme", usd: 0.04 },
      { name: "zed", usd: 0, unpriced: 1 },
    ],
  });
  expect((await get("/costs?by=step&label=customer=acme")).groups).toMatchObject([
    { name: "poster/picture" },
  ]);
  expect((await get("/costs?by=label:day")).groups.map(({ name }) => name)).toEqual(["monday", null]);
  expect((await get("/costs?by=day")).groups[0].name).toMatch(/^\d{4}-/);
});

it("names no folder of the server in any reply", async () => {
  const { runtime, dir, stateDir, get, stream, send, origin } = await served({
    workflows: { typo: [{ agent: "acme/writer", with: { promt: "x" } }] },
    api: { context: { workflowsFiles: ["/srv/secret/replicate-agent.yaml"] } },
  });
  writeFileSync(join(dir, "photo.png"), "photo");
  const { file } = await import("@replicate-agent/engine");
  const { id } = await runtime.run(
    "restyle",
    { photo: file(join(dir, "photo.png")) },
    { checkpointDir: join(dir, "checkpoints") },
  );
  await runtime.batch("poster", { rows: [TEA], out: join(dir, "out") });
  // The first of these knows no file yet, and finds the one in the question's text by its path alone.
  const replies = [await all(stream(id, { headers: { "last-event-id": "3" } }))];
  for (const path of [`/runs/${id}`, `/runs/${id}/takes`, "/runs", "/approvals", "/batches", "/workflows"])
    replies.push(await get(path));
  replies.push(
    await all(stream(id)),
    await (
      await send("POST", "/runs", {
        body: '{"workflow":"typo"}',
        headers: { "content-type": "application/json" },
      })
    ).text(),
  );

  expect(JSON.stringify(replies)).not.toMatch(new RegExp(`${dir}|${stateDir}|/srv`));
  const {
    message,
    files: [url],
  } = replies[0][0];
  expect(message).toBe(`Is ${url} good?`);
  expect((await send("GET", url)).status, origin).toBe(200);
});

it("is a fetch handler that can be mounted at another path and name", async () => {
  const { agent, agents, workflows } = await library();
  registerWorkflow(
    workflow([agent({ name: "shout", handler: (text) => text.toUpperCase() })], { name: "shout" }),
    workflows,
  );
  const runtime = createRuntime({ agents, workflows });
  const api = createApi({ runtime, basePath: "/v1/flows", hosts: ["shop.example"], token: "short" });
  const send = (path, init = {}) =>
    api.fetch(
      new Request(`https://shop.example/v1/flows${path}`, {
        ...init,
        headers: {
          authorization: "Bearer short",
          "content-type": "application/json",
          origin: "https://shop.example",
        },
      }),
    );

  const { id } = await (
    await send("/runs", { method: "POST", body: JSON.stringify({ workflow: "shout", input: "short" }) })
  ).json();
  await (await send(`/runs/${id}/events`)).text();
  expect(await (await send(`/runs/${id}`)).json()).toMatchObject({ input: "short", output: "SHORT" });
  expect(Object.keys((await (await send("/openapi.json")).json()).paths)).toContain("/v1/flows/runs");
  expect(() => createApi({ runtime, tokn: "x" })).toThrow('Did you mean "token"');
});
