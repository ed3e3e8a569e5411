import { describe, expect, it } from "vitest";
import { textModel } from "../src/index.js";
import { setUp, uploadForm } from "./support.js";

const models = [
  textModel("acme/four", { reply: () => "a b c d" }),
  { name: "acme/file", run: (_, { file }) => file("data.txt", { size: 100 }) },
];

/** Reads a body in the background, so that a test can look at the part that has arrived. */
function watch(response: Response) {
  const body = { text: "", state: "open" };
  const append = (chunk: Uint8Array) => {
    body.text += Buffer.from(chunk).toString("latin1");
  };
  response.body.pipeTo(new WritableStream({ write: append })).then(
    () => Object.assign(body, { state: "complete" }),
    () => Object.assign(body, { state: "broken" }),
  );
  return body;
}

describe("which requests meet a fault", () => {
  it("those of its route", async () => {
    const { standIn, api, post, create, finish } = await setUp();
    const { id, urls, output } = await finish("acme/image");
    const requests = {
      account: () => api("/account"),
      model: () => api("/models/acme/text"),
      create: () => create("acme/text"),
      get: () => api(`/predictions/${id}`),
      cancel: () => post(`/predictions/${id}/cancel`, {}),
      list: () => api("/predictions"),
      upload: () => api("/files", uploadForm("x")),
      stream: () => fetch(urls.stream),
      download: () => fetch(output),
    };
    for (const route of Object.keys(requests)) {
      standIn.inject({ route, status: 503, times: 1 });
      for (const [name, send] of Object.entries(requests))
        expect((await send()).ok, name).toBe(name !== route);
    }
  });

  it("`times` of them, after `skip`", async () => {
    const { standIn, api } = await setUp();
    standIn.inject({ route: "account", status: 503, skip: 1, times: 2 });
    standIn.inject({ route: "account", status: 500, skip: 1 });
    for (let count = 0; count < 5; count++) await api("/account");
    expect(standIn.requests.map(({ status }) => status)).toEqual([200, 503, 503, 500, 200]);
  });

  it("those that `when` picks, until it is removed", async () => {
    const { standIn, create } = await setUp();
    const when = ({ path, body }) => path.includes("acme/text") && body.input.prompt === "bad";
    const remove = standIn.inject({ route: "create", status: 500, times: Infinity, when });
    for (const prompt of ["bad", "good", "bad"]) await create("acme/text", { prompt });
    remove();
    await create("acme/text", { prompt: "bad" });
    expect(standIn.requests.map(({ status }) => status)).toEqual([500, 201, 500, 201]);
  });
});

describe.each([
  { accepted: false, predictions: 0 },
  { accepted: true, predictions: 1 },
])("a create with accepted: $accepted", ({ accepted, predictions }) => {
  it("answers with a status", async () => {
    const { standIn, create } = await setUp();
    standIn.inject({ route: "create", accepted, status: 500 });
    expect((await create("acme/text")).status).toBe(500);
    expect(standIn.predictions).toHaveLength(predictions);
  });

  it("is dropped", async () => {
    const { standIn, create } = await setUp();
    standIn.inject({ route: "create", accepted, drop: true });
    await expect(create("acme/text")).rejects.toMatchObject({ cause: { code: "ECONNRESET" } });
    expect(standIn.predictions).toHaveLength(predictions);
  });

  it.each([{ hang: true }, { delayMs: 600_000 }])("goes unanswered with %j", async (fault) => {
    const { standIn, api, create } = await setUp();
    standIn.inject({ route: "create", accepted, ...fault });
    const outcome = create("acme/text").catch(() => "no answer");
    await standIn.waitFor(() => standIn.requests.length === 1 && standIn.predictions.length === predictions);
    await api("/account");
    await standIn.close();
    expect(await outcome).toBe("no answer");
    expect(standIn.predictions).toHaveLength(predictions);
    expect(standIn.requests[0].status).toBeUndefined();
  });

  it("is answered after a delay, with one prediction", async () => {
    const { standIn, create } = await setUp();
    standIn.inject({ route: "create", accepted, delayMs: 10 });
    expect((await create("acme/text")).status).toBe(201);
    expect(standIn.predictions).toHaveLength(1);
  });
});

describe("a status fault", () => {
  it.each([
    [402, { title: "Insufficient credit" }],
    [422, { invalid_fields: [{ field: "input" }] }],
    [429, { retry_after: 1 }],
    [503, { detail: expect.any(String) }],
  ])("has the usual body for %i", async (status, body) => {
    const { standIn, api } = await setUp();
    standIn.inject({ route: "account", status });
    expect(await (await api("/account")).json()).toMatchObject({ status, ...body });
  });

  it("is not JSON for 502", async () => {
    const { standIn, api } = await setUp();
    standIn.inject({ route: "account", status: 502 });
    await expect((await api("/account")).json()).rejects.toThrow(SyntaxError);
  });

  it.each([
    [{ detail: "mine" }, '{"detail":"mine"}'],
    ["{ broken", "{ broken"],
  ])("takes the body %j, and headers", async (body, text) => {
    const { standIn, api } = await setUp();
    standIn.inject({ route: "account", status: 200, body, headers: { "Content-Type": "text/odd" } });
    const response = await api("/account");
    expect([response.headers.get("content-type"), await response.text()]).toEqual(["text/odd", text]);
  });
});

describe.each([
  { fault: { cut: true }, state: "broken" },
  { fault: { stall: true }, state: "open" },
])("$fault", ({ fault, state }) => {
  it("sends half of a download", async () => {
    const { standIn, api, finish } = await setUp({ models });
    const { output } = await finish("acme/file");
    standIn.inject({ route: "download", ...fault });
    const body = watch(await fetch(output));
    await standIn.waitFor(() => body.text !== "" && body.state === state);
    await api("/account");
    expect([body.text.length, body.state]).toEqual([50, state]);
    expect(await (await fetch(output)).text()).toHaveLength(100);
  });

  it("sends half of a stream's events", async () => {
    const { standIn, api, finish } = await setUp({ models });
    const { urls } = await finish("acme/four");
    standIn.inject({ route: "stream", ...fault });
    const body = watch(await fetch(urls.stream));
    await standIn.waitFor(() => body.text.includes("data:  b") && body.state === state);
    await api("/account");
    expect([body.text.match(/data: .*/g), body.state]).toEqual([["data: a", "data:  b"], state]);
  });

  it("sends half of the reply to a create, which has been carried out", async () => {
    const { standIn, create } = await setUp();
    standIn.inject({ route: "create", ...fault });
    const body = watch(await create("acme/text"));
    await standIn.waitFor(() => body.text !== "" && body.state === state);
    expect(() => JSON.parse(body.text)).toThrow(SyntaxError);
    expect(standIn.predictions).toHaveLength(1);
  });
});

describe("a redirect fault", () => {
  it("sends the client elsewhere", async () => {
    const { standIn, finish } = await setUp({ models });
    const [image, file] = [await finish("acme/image"), await finish("acme/file")];
    standIn.inject({ route: "download", redirect: file.output });
    expect(await fetch(image.output)).toMatchObject({ redirected: true, url: file.output, status: 200 });
  });
});
