import { describe, expect, it } from "vitest";
import { type ModelContext, textModel } from "../src/index.js";
import { heldModel, PROMPT, setUp } from "./support.js";

describe("a prediction", () => {
  it("shows partial output while it is processing", async () => {
    const { client, standIn, start } = await setUp({
      models: [textModel("acme/slow", { durationMs: 3_600_000 })],
    });
    const { id } = await start("acme/slow");
    await standIn.waitFor(() => standIn.predictions[0].output !== null);
    const partial = await client.predictions.get(id);
    expect(partial).toMatchObject({ status: "processing", output: ["This"] });
    expect(partial).not.toHaveProperty("metrics");
  });

  it("tells the model its id and how many came before it", async () => {
    const { finish } = await setUp({
      models: [{ name: "acme/count", run: (_, { id, index }) => ({ id, index }) }],
    });
    await finish("acme/text");
    const [first, second] = [await finish("acme/count"), await finish("acme/count")];
    expect(first.output).toEqual({ id: first.id, index: 0 });
    expect(second.output).toEqual({ id: second.id, index: 1 });
    expect(first.urls).not.toHaveProperty("stream");
  });

  it("reports token counts", async () => {
    const { finish } = await setUp();
    const { output, metrics } = await finish("acme/text", { prompt: "one two", system_prompt: "three" });
    expect(metrics).toMatchObject({ input_token_count: 3, output_token_count: output.length });
    expect(output.join("").length).toBeGreaterThan(40);
  });

  it("ends as aborted, without having started", async () => {
    const { finish, standIn } = await setUp({
      models: [{ name: "acme/gone", run: (_, { abort }) => abort() }],
    });
    expect(await finish("acme/gone")).toMatchObject({ status: "aborted", output: null });
    expect(standIn.predictions[0]).not.toHaveProperty("startedAt");
  });

  it("stays canceled when the model returns after all", async () => {
    const run = (_: unknown, { signal }: ModelContext) =>
      new Promise((resolve) => signal.addEventListener("abort", () => resolve(seen.push("abort"))));
    const seen: string[] = [];
    const { client, standIn, start } = await setUp({ models: [{ name: "acme/late", run }] });
    const { id } = await start("acme/late");
    await standIn.waitFor(() => standIn.predictions[0].status === "processing");
    await client.predictions.cancel(id);
    expect(seen).toEqual(["abort"]);
    expect(await client.predictions.get(id)).toMatchObject({ status: "canceled", output: null });
  });

  it("loses its data when it expires, unless it is still running", async () => {
    const { client, standIn, start, finish } = await setUp({ models: [heldModel("acme/held").model] });
    const [finished, running] = [await finish("acme/image"), await start("acme/held")];
    standIn.expire();
    const expired = await client.predictions.get(finished.id);
    expect(expired).toMatchObject({ status: "succeeded", data_removed: true, output: null });
    expect(expired.input).toEqual({});
    expect((await fetch(finished.output)).status).toBe(404);
    expect(await client.predictions.get(running.id)).toMatchObject({ data_removed: false, input: PROMPT });
    expect(standIn.predictions[0].input).toEqual(PROMPT);
  });

  it.each(["GET /predictions/none", "POST /predictions/none/cancel", "GET /streams/none", "GET /none"])(
    "is not found by %s",
    async (request) => {
      const [method, path] = request.split(" ");
      const { api } = await setUp();
      expect(await (await api(path, { method })).json()).toMatchObject({ status: 404 });
    },
  );
});

describe("the list", () => {
  it("includes created_after and excludes created_before", async () => {
    const { api, standIn, start } = await setUp();
    const made = [];
    for (const index of [0, 1, 2]) {
      made.push(await start("acme/text"));
      await standIn.waitFor(() => Date.now() > standIn.predictions[index].createdAt);
    }
    const query = `created_after=${made[1].created_at}&created_before=${made[2].created_at}`;
    const page = await (await api(`/predictions?${query}`)).json();
    expect(page).toMatchObject({ next: null, previous: null, results: [{ id: made[1].id, input: PROMPT }] });
    expect((await api("/predictions?created_after=soon")).status).toBe(400);
  });

  it("keeps its filter from page to page, in both directions", async () => {
    const { api, standIn, start } = await setUp();
    await start("acme/image");
    await standIn.waitFor(() => Date.now() > standIn.predictions[0].createdAt);
    const since = new Date().toISOString();
    await Promise.all(Array.from({ length: 101 }, () => start("acme/text")));
    const read = async (url: string) => (await api(`/predictions${new URL(url).search}`)).json();
    const first = await (await api(`/predictions?created_after=${since}`)).json();
    const second = await read(first.next);
    expect(second).toMatchObject({ next: null, results: [{ model: "acme/text" }] });
    expect((await read(second.previous)).results[0].id).toBe(first.results[0].id);
  });

  it("leaves out a prediction younger than listDelayMs", async () => {
    const { client, start } = await setUp({ listDelayMs: 600_000 });
    const { id } = await start("acme/text");
    expect((await client.predictions.list()).results).toEqual([]);
    expect((await client.predictions.get(id)).id).toBe(id);
  });

  it("shows it once listDelayMs has passed", async () => {
    const { client, standIn, start } = await setUp({ listDelayMs: 20 });
    const { id } = await start("acme/text");
    await standIn.waitFor(() => Date.now() > standIn.predictions[0].createdAt + 20);
    expect((await client.predictions.list()).results).toMatchObject([{ id }]);
  });
});

describe("the server", () => {
  it("shifts timestamps and the Date header by clockSkewMs", async () => {
    const year = 365 * 24 * 3_600_000;
    const { create } = await setUp({ clockSkewMs: -year });
    const response = await create("acme/text");
    for (const time of [response.headers.get("date"), (await response.json()).created_at]) {
      expect((Date.now() - Date.parse(time)) / year).toBeCloseTo(1);
    }
  });

  it("logs requests", async () => {
    const { api, standIn } = await setUp();
    await api("/predictions?cursor=0", { headers: { "X-Trace": "1" } });
    expect(standIn.requests).toMatchObject([
      {
        route: "list",
        method: "GET",
        path: "/v1/predictions?cursor=0",
        headers: { "x-trace": "1" },
        status: 200,
      },
    ]);
  });

  it("ends requests, models and waits when it closes", async () => {
    let signal: AbortSignal | undefined;
    const run = (_: unknown, context: ModelContext) => {
      signal = context.signal;
      return new Promise(() => {});
    };
    const { standIn, finish } = await setUp({ models: [{ name: "acme/endless", run }] });
    const outcomes = Promise.allSettled([finish("acme/endless"), standIn.waitFor(() => false)]);
    await standIn.waitFor(() => signal !== undefined);
    await standIn.close();
    expect(await outcomes).toMatchObject([{ status: "rejected" }, { status: "rejected" }]);
    expect(signal?.aborted).toBe(true);
  });
});
