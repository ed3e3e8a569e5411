import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createClient } from "@hey-api/openapi-ts";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import { tempDir } from "../support/temp.js";
import { all, brief, definitionsOf, expectNumbered, kept, project, until, WORKFLOWS } from "./support.js";

const TEA = { topic: "tea" };
const INPUT = ["--input", JSON.stringify(TEA)];

it("prints its address and token first, and takes the token from the environment", async () => {
  const { studio, cli } = await project();
  const [random, chosen] = await Promise.all([studio(), studio([], { REPLICATE_AGENT_TOKEN: "my+token" })]);
  expect(random.first).toEqual({
    url: `${random.origin}/?token=${random.token}`,
    token: expect.stringMatching(/^[\w-]{32}$/),
  });
  expect(chosen.first).toEqual({ url: `${chosen.origin}/?token=my%2Btoken`, token: "my+token" });
  expect(await cli("studio", "--no-open", "--port", new URL(random.origin).port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Cannot listen"),
  });
  expect(await random.kill("SIGINT")).toMatchObject({ code: 0 });
});

it("makes one run of ten simultaneous requests with one key, over two servers", async () => {
  const { studio, finish, prompts } = await project();
  const servers = await Promise.all([studio(), studio()]);
  const request = [{ workflow: "essay", input: TEA }, { headers: { "idempotency-key": "order-17" } }];
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, n) => servers[n % 2].post("/runs", ...request)),
  );
  expect(new Set(replies.map(({ id }) => id)).size).toBe(1);
  finish();
  expect(await servers[0].stopped(replies[0].id)).toMatchObject({ status: "succeeded" });
  expect((await servers[1].get("/runs")).runs).toHaveLength(1);
  expect(prompts()).toHaveLength(3);
});

it("keeps each key with one run when the server is killed in the middle of making them", async () => {
  const { studio, prompts } = await project();
  const keys = Array.from({ length: 30 }, (_, n) => `order ${n}`);
  const send = (server, key) =>
    server.post(
      "/runs",
      { workflow: "note", input: { topic: key } },
      { headers: { "idempotency-key": key } },
    );
  const first = await studio();
  const sent = keys.map((key) => send(first, key).catch(() => undefined));
  await Promise.race(sent);
  await first.kill("SIGKILL");

  const second = await studio();
  const again = await Promise.all(keys.map((key) => send(second, key)));
  for (const [n, reply] of (await Promise.all(sent)).entries()) expect(reply ?? again[n]).toEqual(again[n]);
  for (const { id } of again) expect(await second.stopped(id)).toMatchObject({ status: "succeeded" });
  expect((await second.get("/runs")).runs).toHaveLength(keys.length);
  expect(prompts().sort()).toEqual(keys.sort());
});

it.each([[["SIGKILL"]], [["SIGTERM"]], [["SIGKILL", "SIGTERM"]]])(
  "finishes twenty runs by itself after %j, with one prediction a step",
  async (signals) => {
    const { studio, slowJobs, finish, prompts, standIn } = await project();
    let server = await studio();
    const waiting = [await server.run("poster"), await server.run("essay", TEA, { budget: 0.01 })];
    const topics = Array.from({ length: 20 }, (_, n) => `topic ${n}`);
    const ids = await Promise.all(topics.map((topic) => server.start("essay", { topic })));
    await slowJobs(20);
    const heard = [];
    const listen = async () => {
      for await (const event of server.stream(ids[0], {
        headers: { "last-event-id": kept(heard).at(-1)?.sent ?? "0" },
      }))
        heard.push(event);
    };

    for (const signal of signals) {
      const listening = listen().catch(() => {});
      await until(() => heard.length >= 4);
      expect(await server.kill(signal)).toMatchObject(signal === "SIGTERM" ? { code: 0 } : { signal });
      await listening;
      server = await studio();
      expect((await server.get("/runs?status=running")).runs).toHaveLength(20);
    }
    finish();
    await listen();
    for (const id of ids)
      expect(await server.stopped(id)).toMatchObject({ status: "succeeded", cost: { usd: 0.03 } });

    const steps = topics.flatMap((topic) => ["draft", "think", "polish"].map((step) => `${step} ${topic}`));
    expect(prompts().sort()).toEqual([...steps, "tea", "draft tea"].sort());
    expect(new Set(standIn.predictions.map(({ status }) => status))).toEqual(new Set(["succeeded"]));
    for (const run of waiting) expect(await server.get(`/runs/${run.id}`)).toEqual(run);
    expectNumbered(heard);
    expect(kept(heard)).toEqual(await all(server.stream(ids[0])));
  },
);

it.each(["SIGKILL", "SIGTERM"])(
  "finishes the CLI's run and row that it had been asked to carry on, after %s",
  async (signal) => {
    const workflows = { asked: [{ approval: "Go on?" }, ...WORKFLOWS.essay] };
    const { studio, cli, slowJobs, finish, prompts } = await project({
      workflows,
      files: { "rows.csv": "topic\nrow" },
    });
    await cli("workflows", "run", "asked", ...INPUT);
    await cli("workflows", "batch", "asked", "--input", "rows.csv", "--out", "out");
    const first = await studio();
    const { approvals } = await first.get("/approvals");
    for (const { run, question } of approvals) await first.post(`/runs/${run}/approve`, { question });
    await slowJobs(2);
    await first.kill(signal);

    const second = await studio();
    finish();
    for (const { run } of approvals) expect(await second.stopped(run)).toMatchObject({ status: "succeeded" });
    expect(prompts()).toHaveLength(6);
  },
);

it("takes over the runs of a server that stops after it has started", async () => {
  const { studio, slowJobs, finish, prompts } = await project();
  const [old, next] = await Promise.all([studio(), studio()]);
  const id = await old.start("essay");
  await slowJobs();
  await old.kill("SIGTERM");
  finish();
  await until(async () => (await next.get(`/runs/${id}`)).status === "succeeded");
  expect(prompts()).toHaveLength(3);
});

it("follows and answers the CLI's runs, and spends nothing on one that was killed", async () => {
  const { studio, start, cli, slowJobs, finish, prompts } = await project();
  const killed = start("workflows", "run", "essay", "--input", '{"topic":"rum"}');
  await slowJobs();
  killed.child.kill("SIGKILL");
  await killed.done;

  const server = await studio();
  const running = start("workflows", "run", "branches", ...INPUT, "--json");
  await until(async () => (await server.get("/approvals")).approvals.length === 2);
  const { run: id } = running.events()[0];
  const listening = all(server.stream(id));
  await server.post(`/runs/${id}/approve`, { all: true });
  finish();
  expect(await running.done).toMatchObject({ code: 0 });
  const events = await listening;
  expectNumbered(events);
  expect(brief(events).at(-1)).toBe("run.finished succeeded");

  expect((await server.get("/runs?workflow=essay")).runs).toMatchObject([{ status: "interrupted" }]);
  expect(prompts()).not.toContain("polish rum");
  // The CLI can take a run of the server further too, by its id alone.
  expect(await cli("runs", "approve", (await server.run("gated")).id)).toMatchObject({ code: 0 });
});

it("takes --budget as a total for all its runs, and --offline spends nothing", async () => {
  const { studio, prompts } = await project();
  const [real, offline] = await Promise.all([studio(["--budget", "0.025"]), studio(["--offline"])]);
  const runs = await Promise.all([1, 2, 3].map(() => real.run("note")));
  expect(runs.map(({ error }) => error?.code ?? "done").sort()).toEqual(["done", "done", "over_budget"]);

  const rehearsal = await offline.run("poster");
  expect(rehearsal).toMatchObject({ offline: true, status: "paused" });
  expect(await real.call("POST", `/runs/${rehearsal.id}/approve`)).toMatchObject({
    status: 409,
    body: { code: "wrong_mode" },
  });
  expect(prompts()).toHaveLength(2);
});

describe("an edit of the definitions", () => {
  /** Saves a file as editors do, and waits until the server has said what it made of it. */
  async function save(server, cwd, name, text) {
    const { length } = server.output.stderr;
    writeFileSync(join(cwd, "saving"), text);
    renameSync(join(cwd, "saving"), join(cwd, name));
    return until(
      () =>
        /reloaded|not loaded.*\n/.test(server.output.stderr.slice(length)) &&
        server.output.stderr.slice(length),
    );
  }

  it("is loaded, or reported while the old ones stay, and disturbs no run in flight", async () => {
    const { studio, cwd, finish, prompts } = await project();
    const server = await studio();
    const inFlight = await server.start("essay");
    const define = (workflows) =>
      save(server, cwd, "replicate-agent.yaml", definitionsOf(workflows)["replicate-agent.yaml"]);
    const names = async () => (await server.get("/workflows")).workflows.map(({ name }) => name);
    const note = [{ ...WORKFLOWS.note[0], with: { prompt: "edited ${{ topic }}" } }];

    await define({ note, fresh: note });
    expect(await names()).toEqual(["note", "fresh"]);
    expect(await save(server, cwd, "replicate-agent.yaml", "workflows:\n  - name: [")).toContain(
      "replicate-agent.yaml:2",
    );
    expect(await define({ note: [{ agent: "nobody" }] })).toContain('Unknown agent "nobody"');
    expect((await server.get("/workflows")).error.message).toContain("nobody");
    expect(await names()).toEqual(["note", "fresh"]);
    expect((await server.run("note")).output).toContain("edited tea");

    await define({ note });
    expect(await server.get("/workflows")).not.toHaveProperty("error");
    finish();
    expect(await server.stopped(inFlight)).toMatchObject({ status: "succeeded" });
    expect(prompts()).toContain("polish tea");
  });

  it("is loaded from a module and from what that imports, and a module that throws changes nothing", async () => {
    const config = (body) => `
      import { agent, registerWorkflow, workflow } from "@replicate-agent/engine";
      import { word } from "./word.ts";
      registerWorkflow(workflow([agent({ name: "say", handler: () => ${body} })], { name: "say" }));`;
    const { studio, cwd } = await project({
      files: { "replicate-agent.config.ts": config("word"), "word.ts": 'export const word: string = "one";' },
    });
    const server = await studio();
    const said = async () => (await server.run("say", {})).output;
    expect(await said()).toBe("one");
    await save(server, cwd, "word.ts", 'export const word: string = "two";');
    expect(await said()).toBe("two");
    await save(server, cwd, "replicate-agent.config.ts", config("word + '!'"));
    expect(await said()).toBe("two!");
    expect(
      await save(
        server,
        cwd,
        "replicate-agent.config.ts",
        `${config("'broken'")}\nthrow new Error("half way");`,
      ),
    ).toContain("half way");
    expect(await said()).toBe("two!");
  });
});

it("is driven from upload to approval to download by a client that is generated from openapi.json", async () => {
  const { studio } = await project();
  const server = await studio();
  const dir = tempDir({
    "package.json": '{ "type": "module" }',
    "main.ts": `
      import { createHash } from "node:crypto";
      import { client } from "./client/client.gen.js";
      import { approve, followRun, getFile, getRun, listApprovals, startRun, uploadFile } from "./client/sdk.gen.js";

      client.setConfig({ baseUrl: process.argv[2], auth: process.argv[3] });
      const strictly = { throwOnError: true } as const;
      const lastEvent = async (id: string) => {
        let last: string | undefined;
        for await (const event of (await followRun({ path: { id } })).stream) last = event.status;
        return last;
      };

      const { data: photo } = await uploadFile({ ...strictly, body: new Blob(["a photo"]), query: { name: "a.png" } });
      const { data: { id } } = await startRun({ ...strictly, body: { workflow: "restyle", input: { photo: photo.url } }, headers: { "Idempotency-Key": "k" } });
      const statuses = [await lastEvent(id)];
      const { data: { approvals } } = await listApprovals({ ...strictly, query: { run: id } });
      await approve({ ...strictly, path: { id }, body: { question: approvals[0].question } });
      statuses.push(await lastEvent(id));
      const { sha256 } = (await getRun({ ...strictly, path: { id } })).data.output as { sha256: string };
      const { data: picture } = await getFile({ ...strictly, path: { sha256 } });
      const downloaded = createHash("sha256").update(Buffer.from(await picture.arrayBuffer())).digest("hex");
      const { error } = await getRun({ path: { id: "nope" } });
      console.log(JSON.stringify({ uploaded: photo.sha256, statuses, isWhole: downloaded === sha256, code: error?.code }));`,
  });
  symlinkSync(join(import.meta.dirname, "../../node_modules"), join(dir, "node_modules"), "junction");
  await createClient({
    input: server.spec,
    output: { path: join(dir, "client"), importFileExtension: ".js" },
    logs: { level: "silent", file: false },
  });

  const options = {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
  };
  const program = ts.createProgram([join(dir, "main.ts")], options);
  expect(
    ts
      .getPreEmitDiagnostics(program)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n")),
  ).toEqual([]);
  program.emit();
  const { stdout } = await promisify(execFile)(process.execPath, ["main.js", server.origin, server.token], {
    cwd: dir,
  });
  expect(JSON.parse(stdout)).toEqual({
    uploaded: hash("sha256", "a photo"),
    statuses: ["paused", "succeeded"],
    isWhole: true,
    code: "unknown_run",
  });
});

describe("the CLI", () => {
  it("gives a key one run, which a repeat follows, shows again or carries on", async () => {
    const { start, cli, slowJobs, finish, prompts, standIn } = await project();
    const command = ["workflows", "run", "essay", ...INPUT, "--idempotency-key", "k", "--json"];
    const first = start(...command);
    await slowJobs();
    const second = start(...command);
    await until(() => second.events().length > 0);
    standIn.inject({ route: "create", status: 422 });
    finish();
    for (const { done } of [first, second]) expect(await done).toMatchObject({ code: 1 });

    const [retried, repeated] = [await cli(...command), await cli(...command)];
    expect(retried.events().at(-1)).toMatchObject({ id: first.events()[0].run, status: "succeeded" });
    expect(repeated.events().at(-1)).toEqual(retried.events().at(-1));
    expect(repeated).toMatchObject({ code: 0, stderr: expect.stringContaining("already has run") });
    expect(prompts()).toHaveLength(3);
    expect(await cli("workflows", "run", "note", ...INPUT, "--idempotency-key", "k")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is of "essay"'),
    });
    expect(await cli(...command, "--new")).toMatchObject({ code: 2 });
  });

  it("labels runs, filters them and adds their costs up", async () => {
    const { cli } = await project();
    await cli("workflows", "run", "note", ...INPUT, "--label", "customer=acme", "--label", "plan=pro");
    await cli("workflows", "run", "poster", ...INPUT, "--label", "customer=zed");
    await cli("workflows", "run", "note", ...INPUT);
    const listed = async (...flags) =>
      JSON.parse((await cli("runs", "list", ...flags, "--json")).stdout).map(
        ({ workflow, labels }) => `${workflow} ${labels?.customer}`,
      );
    expect(await listed("--label", "customer=acme")).toEqual(["note acme"]);
    expect(await listed("--status", "paused")).toEqual(["poster zed"]);
    expect(await listed("--workflow", "note", "--status", "failed", "--status", "succeeded")).toEqual([
      "note undefined",
      "note acme",
    ]);
    expect((await cli("runs", "list")).stdout).toMatch(
      /LABELS\n.*\n.*customer=zed\n.*customer=acme, plan=pro\n/,
    );
    expect((await cli("runs", "list", "--status", "failed")).stdout).toContain("no such runs");
    expect(await cli("runs", "list", "--status", "done")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("succeeded"),
    });
    expect((await cli("runs", "costs", "--by", "customer")).stdout).toMatch(
      /^CUSTOMER +CALLS +COST\nzed +1 +\$0.04\n(.*\n){2}Total +3 +\$0.06 \(estimated\)\n$/,
    );
  });

  it("does not carry on another customer's run for the same command", async () => {
    const { cli } = await project();
    const run = async (customer) =>
      (
        await cli("workflows", "run", "gated", ...INPUT, "--label", `customer=${customer}`, "--json")
      ).events()[0].run;
    const [first, other, again] = [await run("acme"), await run("zed"), await run("acme")];
    expect([other === first, again === first]).toEqual([false, true]);
  });
});
