import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import { Validator } from "@cfworker/json-schema";
import { serveApi } from "@replicate-agent/server";
import { textModel } from "@replicate-agent/testing";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { expect, onTestFinished, vi } from "vitest";
import { startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { gate, PAINTER, standInWith, WRITER, world } from "../support/world.js";

export const SLOW = "acme/slow";

export const until = (condition) => vi.waitUntil(condition, { timeout: 50_000, interval: 25 });

const write = (id, agent, prompt) => ({ id, agent, with: { prompt }, estimated_cost: 0.01 });
const picture = (prompt = "${{ topic }}") => ({
  id: "picture",
  agent: PAINTER,
  with: { prompt },
  estimated_cost: 0.04,
});

export const WORKFLOWS = {
  note: [write("draft", WRITER, "${{ topic }}")],
  essay: [
    write("draft", WRITER, "draft ${{ topic }}"),
    write("think", SLOW, "think ${{ topic }}"),
    write("polish", WRITER, "polish ${{ topic }}"),
  ],
  poster: [
    picture(),
    { id: "review", approval: "Good?", redo: "picture" },
    write("caption", WRITER, "caption ${{ topic }}"),
  ],
  gated: [{ id: "review", approval: "Go on?" }, write("draft", WRITER, "${{ topic }}")],
  restyle: [
    { ...picture(), with: { prompt: "restyle", image: "${{ photo }}" } },
    { id: "review", approval: "Is ${{ output }} good?" },
  ],
  // One branch asks while the other is still at work.
  branches: [
    {
      id: "both",
      parallel: [
        write("think", SLOW, "think ${{ topic }}"),
        {
          id: "scenes",
          foreach: "[1, 2]",
          steps: [
            picture("scene ${{ item }}"),
            { id: "review", approval: "Good?", redo: "picture" },
            write("caption", WRITER, "caption ${{ item }}"),
          ],
        },
      ],
    },
  ],
};

export const definitionsOf = (workflows) => ({
  "replicate-agent.yaml": JSON.stringify(
    { workflows: Object.entries(workflows).map(([name, steps]) => ({ name, steps })) },
    null,
    1,
  ),
});

/** A model that runs until `finish()`. */
export function slowModel() {
  const { opened, open: finish } = gate();
  return { model: textModel(SLOW, { streams: false, reply: () => opened.then(() => "late") }), finish };
}

/** A `world` with the usual workflows loaded. */
export async function library({ workflows = {}, models = [], files = {}, ...options } = {}) {
  const { model, finish } = slowModel();
  const made = await world({
    files: { ...definitionsOf({ ...WORKFLOWS, ...workflows }), ...files },
    models: [model, ...models],
    ...options,
  });
  await made.load("replicate-agent.yaml");
  onTestFinished(finish);
  return { ...made, finish, ...watching(made.standIn) };
}

function watching(standIn) {
  return {
    prompts: () => standIn.predictions.map(({ input }) => input.prompt),
    /** Waits until this many of the slow model's jobs are being polled, so that their ids are in their journals. */
    slowJobs: (count = 1) =>
      until(
        () =>
          standIn.predictions.filter(
            ({ id, model }) => model === SLOW && standIn.requests.some(({ path }) => path.endsWith(id)),
          ).length >= count,
      ),
  };
}

/** The API of a `library`, served in this process. Every JSON reply is held to `openapi.json`. */
export async function served({ api = {}, ...options } = {}) {
  const made = await library(options);
  const serve = async (runtime, more = {}) => {
    const server = await serveApi({ runtime, port: 0, ...api, ...more });
    onTestFinished(async () => {
      made.finish();
      await server.stop();
    });
    return { ...(await clientOf(server)), server };
  };
  return { ...made, serve, ...(await serve(made.runtime)) };
}

/** A project folder with the usual workflows, in which the built CLI can be run and can serve. */
export async function project({ workflows = {}, files = {}, models = [] } = {}) {
  const { model, finish } = slowModel();
  const standIn = await standInWith({ models: [model, ...models] });
  const cwd = tempDir({ ...definitionsOf({ ...WORKFLOWS, ...workflows }), ...files });
  const start = (args, env = {}) => {
    const started = startCli(args, { cwd, env: { ...standIn.env, ...env } });
    onTestFinished(() => void started.child.kill("SIGKILL"));
    return started;
  };
  return {
    standIn,
    cwd,
    finish,
    ...watching(standIn),
    start: (...args) => start(args),
    cli: (...args) => start(args).done,
    studio: (flags = [], env = {}) => studioOf(start(["studio", "--port", "0", "--json", ...flags], env)),
  };
}

export async function studioOf(started) {
  const ended = started.done.then(({ stderr }) => Promise.reject(new Error(stderr)));
  ended.catch(() => {});
  const first = await Promise.race([until(() => started.events()[0]), ended]);
  const kill = (signal) => {
    started.child.kill(signal);
    return started.done;
  };
  return { ...(await clientOf(first)), first, kill, output: started.output, pid: started.child.pid };
}

export async function clientOf({ url, token }) {
  const { origin } = new URL(url);
  const send = (method, path, { body, headers = {}, as = token, ...rest } = {}) =>
    fetch(path.startsWith("/api/") ? origin + path : `${origin}/api${path}`, {
      method,
      headers: { ...(as && { authorization: `Bearer ${as}` }), ...headers },
      body,
      duplex: "half",
      ...rest,
    });
  const spec = await (await send("GET", "/openapi.json")).json();

  const call = async (method, path, json, options = {}) => {
    const headers = { ...(json !== undefined && { "content-type": "application/json" }), ...options.headers };
    const response = await send(method, path, {
      body: json === undefined ? undefined : JSON.stringify(json),
      ...options,
      headers,
    });
    const body = await response.json();
    expectDescribed(spec, method, path, response, body);
    return { status: response.status, body, headers: response.headers };
  };
  const succeeding = async (...args) => {
    const { status, body } = await call(...args);
    expect(status, JSON.stringify(body)).toBeLessThan(300);
    return body;
  };
  const get = (path, options = {}) => succeeding("GET", path, undefined, options);
  const post = (path, json = {}, options = {}) => succeeding("POST", path, json, options);

  async function* stream(id, options = {}) {
    const response = await send("GET", `/runs/${id}/events`, options);
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    for await (const { id: sent, data } of response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream()))
      yield { ...JSON.parse(data), sent };
  }
  const stopped = async (id) => {
    await all(stream(id));
    return get(`/runs/${id}`);
  };
  const start = async (workflow, input = { topic: "tea" }, more = {}) =>
    (await post("/runs", { workflow, input, ...more })).id;
  return {
    origin,
    token,
    spec,
    send,
    call,
    get,
    post,
    stream,
    start,
    stopped,
    run: async (...args) => stopped(await start(...args)),
    upload: (body, name = "photo.png") => succeeding("POST", `/files?name=${name}`, undefined, { body }),
    /** Sends what `fetch` will not, such as another Host. */
    raw: (method, path, headers, body = undefined) =>
      new Promise<{ status: number; text: string; headers: object }>((resolve, reject) => {
        httpRequest(origin + path, { method, headers, agent: false }, async (response) =>
          resolve({ status: response.statusCode, headers: response.headers, text: await text(response) }),
        )
          .on("error", reject)
          .end(body);
      }),
  };
}

function expectDescribed(spec, method, path, response, body) {
  const bare = `/api${path.replace(/^\/api|\?.*/g, "")}`;
  const [, route] =
    Object.entries(spec.paths).find(
      ([pattern, methods]) =>
        method.toLowerCase() in methods &&
        new RegExp(`^${pattern.replaceAll(/\{\w+\}/g, "[^/]+")}$`).test(bare),
    ) ?? [];
  const { responses } = route?.[method.toLowerCase()] ?? spec.paths["/api/runs"].get;
  const type = response.headers.get("content-type").split(";")[0];
  const schema = (response.ok ? responses[response.status] : responses.default)?.content[type]?.schema;
  expect(schema, `${method} ${path} gave ${response.status} as ${type}`).toBeDefined();
  const { errors } = new Validator(
    { ...schema, components: structuredClone(spec.components) },
    "2020-12",
  ).validate(body);
  expect(errors.slice(-2), `${method} ${path}`).toEqual([]);
}

export async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** The events that are kept, which every listener must get. */
export const kept = (events) =>
  events.filter(({ type }) => type !== "step.chunk" && type !== "step.progress");

/** Each event but the notices, as its type and its step. */
export const brief = (events) =>
  kept(events)
    .filter(({ type }) => type !== "notice")
    .map(({ type, step, status }) => [type, step ?? status].filter(Boolean).join(" "));

export function expectNumbered(events, from = 1) {
  expect(kept(events).map(({ seq }) => seq)).toEqual(kept(events).map((_, index) => from + index));
}
