import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveApi } from "@replicate-agent/server";
import { describe, expect, it, onTestFinished } from "vitest";
import { PAINTER } from "../support/world.js";
import { definitionsOf, served, until, WORKFLOWS } from "./support.js";

const TEA = { topic: "tea" };
const PRIVATE = "private-topic";

/** A server with a paused run, a batch, an upload and a link that no stranger may touch, and a request for every route. */
async function guarded() {
  const made = await served();
  const { run, post, get, upload, runtime, stateDir, spec, standIn } = made;
  const target = await run("poster", { topic: PRIVATE });
  const files = [{ name: "rows.csv", url: (await upload(`topic\n${PRIVATE}`, "rows.csv")).url }];
  const newBatch = { workflow: "poster", name: "first", files, sheet: "rows.csv" };
  const batch = await post("/batches", newBatch);
  await until(async () => (await get(`/batches/${batch.id}`)).status === "paused");
  const [
    {
      question,
      files: [url],
    },
  ] = target.approvals;
  const link = await post("/links", { run: target.id });

  const bodies = {
    startRun: { workflow: "note", input: TEA },
    forecastRun: { workflow: "note", input: TEA },
    startBatch: { ...newBatch, name: "second" },
    forecastBatch: { ...newBatch, name: "third" },
    approve: { question },
    reject: { question },
    redo: { step: "picture" },
    useTake: { step: "picture", take: 1 },
    createLink: { run: target.id },
  };
  const queries = { searchModels: "?search=painter", showModel: "?name=acme/painter" };
  const ids = { runs: target.id, batches: batch.id, links: link.id, files: url.slice(-64) };
  const requests = Object.entries(spec.paths).flatMap(([pattern, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({
      operationId,
      method: method.toUpperCase(),
      path: pattern.replace(/\{\w+\}/, ids[pattern.split("/")[2]]) + (queries[operationId] ?? ""),
      body: method === "post" ? JSON.stringify(bodies[operationId] ?? {}) : undefined,
    })),
  );
  const state = async () => ({
    runs: await Promise.all(
      (await runtime.store.list()).map(async (each) => [each, (await runtime.store.records(each.id)).length]),
    ),
    links: await get("/links"),
    files: readdirSync(join(stateDir, "files"), { recursive: true }),
    bought: standIn.predictions.length,
  });
  const sendAll = async (headers, which = requests) => {
    const replies = {};
    for (const { operationId, method, path, body } of which) {
      const { status, text } = await made.raw(
        method,
        path,
        { "content-type": "application/json", ...headers },
        body,
      );
      expect(text, operationId).not.toContain(PRIVATE);
      replies[operationId] = status < 400 ? status : `${status} ${JSON.parse(text).code}`;
    }
    return replies;
  };
  return { ...made, target, batch, link, requests, state, sendAll };
}

const each = (requests, reply) => Object.fromEntries(requests.map(({ operationId }) => [operationId, reply]));

describe("every route", () => {
  it("refuses a caller without the token, with a foreign Host or with a foreign Origin, and changes nothing", async () => {
    const { requests, state, sendAll, token, origin, link } = await guarded();
    const { port, host } = new URL(origin);
    const own = { authorization: `Bearer ${token}` };
    const cookie = `replicate-agent-owner-${port}=${token}`;
    const before = await state();
    expect(requests.length).toBeGreaterThanOrEqual(29);

    const strangers = [
      {},
      { authorization: "Bearer " },
      { authorization: `Bearer ${token}x` },
      { authorization: `Basic ${token}` },
      { cookie: `${cookie}x` },
      { authorization: `Bearer ${link.token.slice(0, -1)}` },
    ];
    for (const headers of strangers)
      expect(await sendAll(headers)).toEqual(each(requests, "401 token_required"));
    expect(
      await sendAll(
        {},
        requests.map((request) => ({ ...request, path: `${request.path.split("?")[0]}?token=${token}` })),
      ),
    ).toEqual(each(requests, "401 token_required"));

    for (const name of [
      "other.example",
      `other.example:${port}`,
      `localhost.other.example:${port}`,
      `192.0.2.1:${port}`,
    ])
      expect(await sendAll({ ...own, host: name })).toEqual(each(requests, "403 foreign_host"));
    for (const page of [
      "https://other.example",
      "null",
      "http://127.0.0.1:1",
      `http://${host}.other.example`,
    ])
      for (const credential of [own, { cookie }])
        expect(await sendAll({ ...credential, origin: page })).toEqual(each(requests, "403 foreign_origin"));
    expect(await state()).toEqual(before);
  });

  it("answers the owner, so the requests above are ones that would do something", async () => {
    const { requests, raw, token, origin } = await guarded();
    const headers = {
      cookie: `replicate-agent-owner-${new URL(origin).port}=${token}`,
      origin,
      "content-type": "application/json",
    };
    for (const { operationId, method, path, body } of requests)
      expect([200, 201, 202, 409], operationId).toContain((await raw(method, path, headers, body)).status);
  });

  it.each(["run", "batch"])("refuses the link of another %s, and changes nothing", async (kind) => {
    const { requests, state, sendAll, run, runtime, dir, get, post, target, batch, call } = await guarded();
    await runtime.batch("poster", { rows: [TEA], out: join(dir, "other") });
    const id = kind === "run" ? (await run("poster")).id : (await get("/batches")).batches[0].id;
    const { token } = await post("/links", { [kind]: id });
    const before = await state();

    expect(await sendAll({ authorization: `Bearer ${token}` })).toEqual({
      ...each(requests, "403 forbidden"),
      listApprovals: 200,
    });
    const { next } = await get("/approvals?limit=1");
    const cursorAt = ({ createdAt, id }) =>
      Buffer.from(JSON.stringify([createdAt, id, ""])).toString("base64url");
    for (const query of [
      `run=${target.id}`,
      `batch=${batch.id}`,
      `cursor=${next}`,
      `cursor=${cursorAt(target)}`,
    ])
      expect(
        JSON.stringify((await call("GET", `/approvals?${query}`, undefined, { as: token })).body),
      ).not.toContain(PRIVATE);
    expect(
      await call("GET", `${target.approvals[0].files[0]}?run=${target.id}`, undefined, { as: token }),
    ).toMatchObject({ status: 403 });
    expect(await state()).toEqual(before);
  });

  it("lets a link do nothing to its own run but see and answer its questions", async () => {
    const { requests, state, sendAll, link } = await guarded();
    const others = requests.filter(
      ({ operationId }) => !["listApprovals", "getFile", "approve", "reject"].includes(operationId),
    );
    const before = await state();
    expect(await sendAll({ authorization: `Bearer ${link.token}` }, others)).toEqual(
      each(others, "403 forbidden"),
    );
    expect(await state()).toEqual(before);
  });
});

describe("a path on the server", () => {
  const options = { files: { "secret.png": "the server's own" } };
  const waysToName = (path) => [
    path,
    `file://${path}`,
    `../../../../../../..${path}`,
    { path, mediaType: "image/png", sha256: "0".repeat(64) },
    { $file: { path, mediaType: "image/png", sha256: "0".repeat(64), bytes: 16 } },
  ];

  it("is refused as an input, in the same words whether or not the file exists", async () => {
    const { call, dir, runtime, standIn } = await served(options);
    const start = (photo) => call("POST", "/runs", { workflow: "restyle", input: { photo } });
    for (const photo of waysToName(join(dir, "secret.png")))
      expect((await start(photo)).status, JSON.stringify(photo)).toBe(422);
    const [there, missing] = [await start(join(dir, "secret.png")), await start(join(dir, "absent.png"))];
    expect(there.body).toMatchObject({
      code: "path_not_allowed",
      detail: missing.body.detail.replace("absent", "secret"),
    });
    expect([await runtime.store.list(), standIn.predictions, standIn.uploads]).toEqual([[], [], []]);
  });

  it("is refused in a redo or a resume, even of a run that may itself read any file", async () => {
    const { call, dir, runtime, standIn, agent, stopped } = await served({
      ...options,
      workflows: { built: [{ id: "picture", agent: "builder" }] },
    });
    agent({ name: "builder", model: PAINTER }, ({ photo }) => ({ prompt: "x", image: photo }));
    const path = join(dir, "secret.png");
    const photo = `${standIn.url}/photo.png`;
    const [plain, built] = [await runtime.run("poster", TEA), await runtime.run("built", { photo })];

    for (const image of waysToName(path))
      for (const dryRun of [true, false])
        expect(
          (await call("POST", `/runs/${plain.id}/redo`, { step: "picture", set: { image }, dryRun })).status,
        ).toBe(422);
    expect((await call("POST", `/runs/${built.id}/resume`, { input: { photo: path } })).body.code).toBe(
      "different_input",
    );
    // What a function makes of an input is known only when its step runs.
    await call("POST", `/runs/${built.id}/redo`, { step: "picture", set: { photo: path } });
    expect((await stopped(built.id)).error.message).toContain("must be a file or a URL");
    expect([standIn.predictions.length, standIn.uploads]).toEqual([2, []]);
  });
});

describe("signing in", () => {
  it("turns the token into a cookie that scripts cannot read, and a ticket works once", async () => {
    const { server, raw } = await served();
    const open = (url) => raw("GET", url.slice(new URL(url).origin.length), {});
    const { status, headers } = await open(server.url);
    expect([status, headers.location]).toEqual([303, "/"]);
    expect(headers["set-cookie"][0]).toMatch(/HttpOnly; SameSite=Lax/);
    expect((await raw("GET", "/api/runs", { cookie: headers["set-cookie"][0].split(";")[0] })).status).toBe(
      200,
    );

    const once = server.oneTimeUrl();
    expect(once).not.toContain(server.token);
    expect([
      (await open(once)).status,
      (await open(once)).status,
      (await raw("GET", "/", {})).status,
    ]).toEqual([303, 401, 401]);
    expect((await raw("GET", `//other.example/?token=${server.token}`, {})).headers.location).toBe(
      "/other.example/",
    );
  });

  it("keeps a browser signed in when a random token changes, but not when a chosen one does", async () => {
    for (const [token, next, status] of [
      [undefined, undefined, 200],
      ["first", "second", 401],
    ]) {
      const { server, raw, open, origin } = await served({ api: { token } });
      const cookie = (await raw("GET", `/?token=${server.token}`, {})).headers["set-cookie"][0].split(";")[0];
      await server.stop();
      const again = await serveApi({ runtime: open(), token: next, port: Number(new URL(origin).port) });
      onTestFinished(again.stop);
      expect((await raw("GET", "/api/runs", { cookie })).status).toBe(status);
    }
  });

  it("accepts a name that the owner has allowed, also behind a proxy", async () => {
    const { raw, token } = await served({ api: { hosts: ["Studio.Example"] } });
    const status = async (headers) =>
      (await raw("GET", "/api/runs", { authorization: `Bearer ${token}`, ...headers })).status;
    expect(await status({ host: "studio.example", origin: "https://studio.example" })).toBe(200);
    expect(await status({ origin: "https://studio.example" })).toBe(200);
    expect(await status({ origin: "https://studio.example:8443" })).toBe(403);
  });
});

describe("a review link", () => {
  async function reviewing(limits = {}, name = "poster", options = {}) {
    const made = await served(options);
    const { id } = await made.run(name, TEA, { labels: { customer: "acme" } });
    const link = await made.post("/links", { run: id, ...limits });
    const as = { as: link.token };
    const questions = async () => (await made.get("/approvals", as)).approvals;
    const answer = async (verb, more = {}) => {
      const [{ question }] = await questions();
      const reply = await made.call("POST", `/runs/${id}/${verb}`, { question, ...more }, as);
      await made.stopped(id);
      return reply;
    };
    return { ...made, id, link, as, questions, answer };
  }

  it("shows its questions with their files, lasts a week, and is stored only as a hash", async () => {
    const { link, questions, send, as, answer, get, id, raw, runtime } = await reviewing();
    expect(link.expiresAt - link.createdAt).toBe(7 * 86_400_000);
    expect(
      JSON.stringify([await get("/links"), await runtime.store.cached(`link ${link.id}`)]),
    ).not.toContain(link.token.slice(-20));
    const [shown] = await questions();
    expect(shown).not.toHaveProperty("input");
    expect(shown).not.toHaveProperty("labels");
    expect((await send("GET", shown.files[0], as)).headers.get("content-type")).toBe("image/png");

    const { headers } = await raw("GET", link.url.slice(new URL(link.url).origin.length), {});
    const cookie = headers["set-cookie"][0].split(";")[0];
    expect([
      (await raw("GET", shown.files[0], { cookie })).status,
      (await raw("GET", "/api/runs", { cookie })).status,
    ]).toEqual([200, 403]);

    expect((await answer("approve")).status).toBe(202);
    expect(await get(`/runs/${id}`)).toMatchObject({ status: "succeeded" });
    expect((await send("GET", shown.files[0], as)).status).toBe(403);
  });

  it("must name a question, and can change no setting", async () => {
    const { call, as, id, answer } = await reviewing();
    for (const body of [{}, { all: true }, { step: "review" }])
      expect((await call("POST", `/runs/${id}/approve`, body, as)).status).toBe(403);
    for (const more of [{ budget: 100 }, { cache: true }, { input: TEA }])
      expect((await answer("approve", more)).status).toBe(403);
  });

  it("buys three new takes of each thing, whatever its owner has bought, and can still approve", async () => {
    const { answer, post, id, stopped, get, prompts } = await reviewing();
    await post(`/runs/${id}/reject`);
    await stopped(id);
    for (const note of ["a", "b", "c"]) expect((await answer("reject", { note })).status).toBe(202);
    expect(await answer("reject")).toMatchObject({ status: 403, body: { code: "link_limit" } });
    expect(prompts()).toHaveLength(5);
    expect((await get("/links")).links).toMatchObject([{ used: { takes: 3, usd: 0.12 } }]);
    expect((await answer("approve")).status).toBe(202);
  });

  it("keeps to its dollars over a batch's rows and two servers at once", async () => {
    const { runtime, dir, get, post, serve, open, call, send, prompts } = await served();
    const other = await serve(open());
    await runtime.batch("poster", { rows: [..."abcdef"].map((topic) => ({ topic })), out: join(dir, "out") });
    const as = {
      as: (await post("/links", { batch: (await get("/batches")).batches[0].id, budget: 0.1 })).token,
    };
    const { approvals } = await other.get("/approvals", as);
    expect((await send("GET", approvals[5].files[0], as)).status).toBe(200);

    const replies = await Promise.all(
      approvals.map(({ run, question }, n) =>
        (n % 2 ? other.call : call)("POST", `/runs/${run}/reject`, { question }, as),
      ),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([202, 202, 403, 403, 403, 403]);
    await until(async () => (await get("/approvals")).approvals.length === 6);
    expect(prompts()).toHaveLength(8);
  });

  it("counts the steps between the redone one and the question, and refuses an unpriced take under a budget", async () => {
    const paint = (id, prompt, estimated_cost) => ({ id, agent: PAINTER, with: { prompt }, estimated_cost });
    const ask = { approval: "Good?", redo: "first" };
    const workflows = {
      two: [
        paint("first", "x", 0.04),
        { ...paint("second", "y", 0.04), with: { prompt: "y", image: "${{ output }}" } },
        ask,
      ],
      free: [paint("first", "x"), ask],
    };
    expect(
      (await (await reviewing({ budget: 0.07 }, "two", { workflows })).answer("reject")).body.detail,
    ).toContain("$0.08");
    expect(
      (await (await reviewing({ budget: 5 }, "free", { workflows })).answer("reject")).body.detail,
    ).toContain("not known");
  });

  it("buys no finished step again after an edit, and nor does the owner's approval", async () => {
    const { answer, call, id, dir, load, questions, prompts, get } = await reviewing();
    const edit = (index) => {
      const poster = WORKFLOWS.poster.with(index, { ...WORKFLOWS.poster[index], with: { prompt: "edited" } });
      writeFileSync(join(dir, "replicate-agent.yaml"), definitionsOf({ poster })["replicate-agent.yaml"]);
      return load("replicate-agent.yaml");
    };
    await edit(0);
    const [{ question }] = await questions();
    for (const reply of [
      await answer("approve"),
      await answer("reject"),
      await call("POST", `/runs/${id}/approve`, { question }),
    ])
      expect(reply).toMatchObject({
        status: 409,
        body: { code: "definitions_changed", detail: expect.stringContaining("picture") },
      });
    expect((await get("/links")).links[0].used.takes).toBe(0);

    await edit(2);
    expect((await answer("approve")).status).toBe(202);
    expect(prompts()).toEqual(["tea", "edited"]);
  });

  it("never shows or answers a tool's confirmation", async () => {
    const { tool, run, post, get, call } = await served({ workflows: { publish: [{ tool: "publish" }] } });
    let calls = 0;
    tool({ name: "publish", confirmationRequired: true }, () => ++calls);
    const {
      id,
      approvals: [{ question }],
    } = await run("publish", {});
    const as = { as: (await post("/links", { run: id })).token };
    expect((await get("/approvals", as)).approvals).toEqual([]);
    for (const verb of ["approve", "reject"])
      expect((await call("POST", `/runs/${id}/${verb}`, { question }, as)).status).toBe(403);
    expect([calls, (await get("/approvals")).approvals.length]).toEqual([0, 1]);
  });

  it("stops working on every server when it is revoked, or expires", async () => {
    const { link, call, as, serve, open, post, id } = await reviewing();
    const other = await serve(open());
    expect((await other.call("GET", "/approvals", undefined, as)).status).toBe(200);
    expect((await call("DELETE", `/links/${link.id}`)).body).toMatchObject({ revoked: true });
    expect(await other.call("GET", "/approvals", undefined, as)).toMatchObject({
      status: 401,
      body: { detail: expect.stringContaining("revoked") },
    });

    const brief = await post("/links", { run: id, expiresIn: 0.01 });
    await until(() => Date.now() > brief.expiresAt);
    expect((await call("GET", "/approvals", undefined, { as: brief.token })).body.detail).toContain(
      "expired",
    );
    const first = await other.get("/links?limit=1");
    expect([
      first.links[0].id,
      (await other.get(`/links?cursor=${first.next}`)).links.map(({ id }) => id),
    ]).toEqual([brief.id, [link.id]]);
  });
});
