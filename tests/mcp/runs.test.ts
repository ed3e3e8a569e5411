import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { textModel } from "@replicate-agent/testing";
import { expect, it, onTestFinished } from "vitest";
import { BIN } from "../support/cli.js";
import { modelWith, PAINTER, WRITER } from "../support/world.js";
import { CLIENTS, finish, ONE_CLIENT, project, rawCall, SLOW, slowModel, textIn } from "./support.js";

const SLOW_AGENT = { "flows.yaml": `agents: [{ id: slow, model: ${SLOW} }]` };
const SHORT_WAIT = { flags: ["--wait", "0.1"] };
const TEA = { prompt: "tea" };

it("attaches a repeated call to its unfinished run, before and after a restart", async () => {
  const { model, open } = slowModel();
  const { standIn, connect } = await project(SLOW_AGENT, { models: [model] });
  const first = await connect(ONE_CLIENT, SHORT_WAIT);
  const { id } = (await first.call("slow", TEA)).structuredContent;
  expect((await first.call("slow", TEA)).structuredContent).toMatchObject({ id, status: "running" });
  await standIn.waitFor(() => standIn.predictions.length === 1);
  await first.kill();

  const offline = await connect(ONE_CLIENT, { flags: ["--offline"] });
  expect((await offline.call("slow", TEA)).structuredContent).toMatchObject({
    status: "succeeded",
    offline: true,
  });
  open();
  const second = await connect(ONE_CLIENT);
  expect((await second.call("slow", TEA)).structuredContent).toMatchObject({ id, output: "tea 0" });
  expect(standIn.predictions).toHaveLength(1);
});

it("draws two samples for two identical calls that wait at once", async () => {
  const { model, open } = slowModel();
  const { standIn, connect } = await project(SLOW_AGENT, { models: [model] });
  const { call } = await connect(ONE_CLIENT);
  const replies = Promise.all([call("slow", TEA), call("slow", TEA)]);
  await standIn.waitFor(() => standIn.predictions.length === 2);
  open();
  expect((await replies).map(textIn).sort()).toEqual(["tea 0", "tea 1"]);
});

it.each([
  ["SIGTERM", CLIENTS[0]],
  ["SIGINT", CLIENTS[1]],
  ["SIGHUP", CLIENTS[2]],
])("answers a waiting call on %s, and has its job collected for runs resume", async (signal, kind) => {
  const { model, open } = slowModel();
  const { standIn, connect, cli, processes } = await project(SLOW_AGENT, { models: [model] });
  const { call, kill } = await connect(kind);
  const reply = call("slow", TEA);
  await standIn.waitFor(() => standIn.predictions.length === 1);
  await kill(signal);
  const { id, next } = (await reply).structuredContent;
  expect(next).toBe("runs_wait");
  open();
  await expect.poll(processes, { timeout: 30_000 }).toEqual([]);
  standIn.expire();
  expect((await cli("runs", "resume", id, "--json")).events().at(-1).output.value).toBe("tea 0");
  expect(standIn.predictions).toHaveLength(1);
});

it("writes only the protocol to stdout, and exits when its client has left", async () => {
  const { model } = slowModel();
  const module = `import { agent } from "@replicate-agent/engine";
    console.log("loading");
    agent({ name: "noisy", handler: (input, context) => (console.log("calling"), context.callAgent("${SLOW}", input)) });`;
  const { standIn, serving } = await project({ "flows.mjs": module }, { models: [model] });
  const { args, ...options } = serving({});
  const child = spawn(process.execPath, [BIN, ...args], options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  child.stdin.write(rawCall("noisy", TEA));
  await standIn.waitFor(() => standIn.predictions.length === 1);
  child.stdin.end();
  const [stdout, stderr, [code]] = await ended;
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual([1]);
  expect([stderr, code]).toEqual(["loading\ncalling\n", 0]);
});

it("follows and cancels a run that another server holds", async () => {
  const { standIn, connect } = await project(SLOW_AGENT, { models: [slowModel().model] });
  const [first, second] = await Promise.all([
    connect(ONE_CLIENT, SHORT_WAIT),
    connect(ONE_CLIENT, SHORT_WAIT),
  ]);
  const { id } = (await first.call("slow", TEA)).structuredContent;
  await standIn.waitFor(() => standIn.predictions.length === 1);
  expect((await second.call("runs_wait", { id })).structuredContent).toMatchObject({ id, next: "runs_wait" });
  expect((await second.call("runs_cancel", { id })).structuredContent.status).toBe("canceled");
  expect(standIn.predictions[0].status).toBe("canceled");
});

it("resumes a failed run without buying its first step again", async () => {
  const flaky = textModel("acme/flaky", {
    reply: (_, { index }) => (index === 0 ? Promise.reject(new Error("Out of memory")) : "done"),
  });
  const { standIn, connect } = await project(
    { "flows.yaml": `workflows: [{ name: two, steps: [{ agent: ${WRITER} }, { agent: acme/flaky }] }]` },
    { models: [flaky] },
  );
  const { call } = await connect(ONE_CLIENT);
  const failed = await call("two", TEA);
  const { id, next } = failed.structuredContent;
  expect([failed.isError, next]).toEqual([true, "runs_resume"]);
  expect(textIn(failed)).toMatch(new RegExp(`Out of memory.*runs_resume with {"id":"${id}"}`, "s"));
  expect(textIn(await call("runs_resume", { id }))).toBe("done");
  expect(standIn.predictions).toHaveLength(3);
});

it("resumes a failed run when its call is repeated, until the run is given up", async () => {
  const flaky = textModel("acme/flaky", {
    reply: (_, { index }) => (index < 2 ? Promise.reject(new Error("Out of memory")) : "done"),
  });
  const { standIn, connect } = await project(
    { "flows.yaml": `workflows: [{ name: two, steps: [{ agent: ${WRITER} }, { agent: acme/flaky }] }]` },
    { models: [flaky] },
  );
  const { call } = await connect(ONE_CLIENT);
  const { id } = (await call("two", TEA)).structuredContent;
  expect((await call("two", TEA)).structuredContent).toMatchObject({ id, status: "failed" });
  expect(standIn.predictions).toHaveLength(3);

  await call("runs_cancel", { id });
  const fresh = (await call("two", TEA)).structuredContent;
  expect([fresh.id === id, fresh.status, standIn.predictions.length]).toEqual([false, "succeeded", 5]);
});

it("keeps all calls within one budget", async () => {
  const { standIn, connect } = await project({
    "flows.yaml": `agents: [{ id: writer, model: ${WRITER}, estimated_cost: 0.4 }, { id: unpriced, model: ${PAINTER} }]`,
  });
  const { call } = await connect(ONE_CLIENT, { flags: ["--budget", "1"] });
  const replies = await Promise.all(["a", "b", "c"].map((prompt) => call("writer", { prompt })));
  expect(replies.map(({ structuredContent }) => structuredContent.status).sort()).toEqual([
    "paused",
    "succeeded",
    "succeeded",
  ]);
  expect((await call("unpriced", TEA)).structuredContent.error.code).toBe("unpriced");
  expect(standIn.predictions).toHaveLength(2);
});

it("leaves a confirmation to runs approve, whatever a model passes", async () => {
  const { dir, connect, cli } = await project({
    "flows.mjs": `import { tool } from "@replicate-agent/engine";
      tool({ name: "mail.send", confirmationRequired: true }, () => "sent");`,
  });
  const { call } = await connect(ONE_CLIENT);
  const paused = await call("mail_send", { approve: true });
  const { id } = paused.structuredContent;
  expect(textIn(paused)).toContain(
    `runs approve ${id} --state-dir ${join(dir, ".replicate-agent")} --question `,
  );
  expect((await call("runs_resume", { id, approve: true })).isError).toBe(true);
  expect((await call("runs_resume", { id })).structuredContent.status).toBe("paused");
  expect((await cli("runs", "approve", id)).code).toBe(0);
  expect(textIn(await call("runs_resume", { id }))).toBe("sent");
});

it("hides secrets, and takes them from a repeated call after a restart", async () => {
  const { model, open } = slowModel();
  const inputs = { prompt: { type: "string" }, api_key: { type: "string" } };
  const leaky = modelWith("acme/leaky", inputs, async (input, context) => {
    await model.run(input, context);
    return `used ${input.api_key}`;
  });
  const { standIn, connect } = await project(
    { "flows.yaml": "agents: [{ id: leaky, model: acme/leaky }]" },
    { models: [leaky] },
  );
  const given = { ...TEA, api_key: "hunter2-hunter2" };
  const first = await connect(ONE_CLIENT, SHORT_WAIT);
  const { id } = (await first.call("leaky", given)).structuredContent;
  await standIn.waitFor(() => standIn.requests.some(({ route }) => route === "get"));
  await first.kill();
  open();

  const second = await connect(ONE_CLIENT);
  expect(textIn(await second.call("runs_wait", { id }))).toContain("Repeat the call");
  const reply = await finish(second, await second.call("leaky", given));
  expect(reply.structuredContent).toMatchObject({ id, status: "succeeded" });
  expect(JSON.stringify([reply, await second.call("runs_wait", { id })])).not.toContain("hunter2");
  expect(standIn.predictions).toHaveLength(1);
});

it("shows a client neither a person's runs nor other files", async () => {
  const { dir, connect, cli } = await project({
    "flows.yaml": `agents: [{ id: painter, model: ${PAINTER} }]`,
  });
  const { id, output } = (await cli("agents", "run", PAINTER, "--input", JSON.stringify(TEA), "--json"))
    .events()
    .at(-1);
  const { client, call } = await connect(ONE_CLIENT);
  expect((await call("runs_wait", { id })).structuredContent.error.code).toBe("unknown_run");
  for (const path of [output.value.path, join(dir, "flows.yaml")])
    await expect(client.readResource({ uri: pathToFileURL(path).href })).rejects.toThrow("not found");
  await expect(call("paintr")).rejects.toThrow('Did you mean "painter"');
});

const PATHS = {
  "flows.yaml": `workflows:
  - name: inner
    steps: [{ agent: ${PAINTER}, with: { prompt: tea, image: "\${{ photo }}" } }]
  - name: nested
    steps: [{ workflow: inner, input_map: { photo: name } }]
  - name: built
    steps: [{ agent: ${PAINTER}, with: { prompt: tea, image: "open/\${{ name }}" } }]
  - name: each
    steps: [{ foreach: "[name]", steps: [{ agent: ${PAINTER}, with: { prompt: tea, image: "\${{ item }}" } }] }]
  - name: echoed
    steps: [{ agent: ${PAINTER}, with: { image: "\${{ name }}", prompt: private.png } }]
  - name: constant
    steps: [{ agent: ${PAINTER}, with: { prompt: "\${{ name }}", image: logo.png } }]
  - name: later
    steps: [{ approval: Go? }, { workflow: inner, input_map: { photo: name } }]`,
  "open/cat.png": "cat",
  "private.png": "private",
  "logo.png": "logo",
};

it("refuses paths that reach a model through templates, lists and nested workflows, but not constants", async () => {
  const { standIn, connect, runs } = await project(PATHS);
  const { call } = await connect(ONE_CLIENT, { flags: ["--allow-dir", "open"] });
  for (const workflow of ["nested", "built", "each", "echoed", "later"]) {
    const reply = await call(workflow, { name: workflow === "built" ? "../private.png" : "private.png" });
    expect([workflow, reply.structuredContent.error?.code]).toEqual([workflow, "path_not_allowed"]);
  }
  expect([standIn.uploads, standIn.predictions, await runs()]).toEqual([[], [], []]);
  expect((await call("constant", { name: "tea" })).structuredContent.status).toBe("succeeded");
});

it("allows no folder by default", async () => {
  const { connect } = await project(PATHS);
  const { call } = await connect(ONE_CLIENT);
  expect(textIn(await call("inner", { photo: "open/cat.png" }))).toContain("No folder is allowed");
});

it("keeps a run confined when a person carries it on", async () => {
  const { standIn, dir, connect, cli } = await project(PATHS);
  const { call } = await connect(ONE_CLIENT, { flags: ["--allow-dir", "open"] });
  const { id } = (await call("later", { name: "open/cat.png" })).structuredContent;
  rmSync(join(dir, "open/cat.png"));
  symlinkSync(join(dir, "private.png"), join(dir, "open/cat.png"));
  expect(await cli("runs", "approve", id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("may read"),
  });
  expect([standIn.uploads, standIn.predictions]).toEqual([[], []]);
});
