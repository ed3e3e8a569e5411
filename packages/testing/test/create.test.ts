import { describe, expect, it } from "vitest";
import { startStandIn, textModel } from "../src/index.js";
import { heldModel, PROMPT, setUp } from "./support.js";

const VERSION = "a".repeat(64);
const community = textModel("ann/poet", { official: false, version: VERSION });

describe("choosing what to run", () => {
  it.each([
    [VERSION, VERSION],
    [`ann/poet:${VERSION}`, VERSION],
    ["acme/text", "hidden"],
  ])("accepts the version %s", async (version, shown) => {
    const { post } = await setUp({ models: [community] });
    const response = await post("/predictions", { version, input: PROMPT });
    const prediction = await response.json();
    expect(response.status).toBe(201);
    expect(prediction).toMatchObject({ status: "starting", version: shown });
    expect(response.headers.get("location")).toBe(prediction.urls.get);
  });

  it.each([
    ["a community model by name", "/models/ann/poet/predictions", {}, 404],
    ["a community model's name as a version", "/predictions", { version: "ann/poet" }, 404],
    ["an unknown model", "/models/no/such/predictions", {}, 404],
    ["an unknown deployment", "/deployments/no/such/predictions", {}, 404],
    ["an unknown version", "/predictions", { version: "b".repeat(64) }, 422],
    ["another model's version", "/predictions", { version: `acme/text:${VERSION}` }, 422],
    ["no version", "/predictions", {}, 422],
    ["an unknown body field", "/models/acme/text/predictions", { id: "mine" }, 422],
    ["an input that is no object", "/models/acme/text/predictions", { input: [] }, 422],
  ])("refuses %s", async (_case, path, body, status) => {
    const { post, standIn } = await setUp({ models: [community] });
    expect((await post(path, { input: PROMPT, ...body })).status).toBe(status);
    expect(standIn.predictions).toEqual([]);
  });

  it("refuses a body that is not JSON", async () => {
    const { api } = await setUp();
    expect((await api("/predictions", { method: "POST", body: "{" })).status).toBe(400);
  });

  it("refuses a wrong token", async () => {
    const { create, standIn } = await setUp({ token: "right" });
    const response = await create("acme/text", PROMPT, { authorization: "Bearer wrong" });
    expect(response.headers.get("content-type")).toBe("application/problem+json");
    expect(await response.json()).toMatchObject({ status: 401, title: "Unauthenticated" });
    expect(standIn.predictions).toEqual([]);
    expect(standIn.env).toEqual({ REPLICATE_BASE_URL: standIn.url, REPLICATE_API_TOKEN: "right" });
  });

  it("hides the versions of an official model", async () => {
    const { api, client } = await setUp();
    const { latest_version, is_official } = await client.models.get("acme", "text");
    expect(is_official).toBe(true);
    expect((await api("/models/acme/text/versions")).status).toBe(404);
    expect((await api(`/models/acme/text/versions/${latest_version.id}`)).status).toBe(404);
  });

  it("does not start with a malformed model", async () => {
    await expect(startStandIn({ models: [textModel("text")] })).rejects.toThrow("owner/name");
    await expect(startStandIn({ models: [textModel("a/b", { version: "1" })] })).rejects.toThrow("64 hex");
  });
});

describe("checking the input", () => {
  const schemas = {
    Input: {
      required: ["prompt"],
      properties: {
        prompt: { type: "string" },
        steps: { type: "integer", maximum: 50 },
        samples: { allOf: [{ $ref: "#/components/schemas/type" }] },
        size: { anyOf: [{ $ref: "#/components/schemas/format" }, { type: "integer" }] },
        image: { type: "string", format: "uri" },
        frames: { type: "array", items: { type: "string", format: "uri" } },
      },
    },
    type: { type: "integer", enum: ["1", "4"] },
    format: { type: "string", enum: ["small"] },
  };
  const models = [textModel("acme/picky", { schemas })];

  it.each([
    { unheard_of: 1 },
    { samples: 4 },
    { samples: "4" },
    { steps: "7" },
    { steps: null },
    { size: "small" },
    { image: "https://example.invalid/a.png" },
    { frames: ["data:image/png;base64,AAAA"] },
  ])("accepts %j", async (input) => {
    const { create } = await setUp({ models });
    expect((await create("acme/picky", { ...PROMPT, ...input })).status).toBe(201);
  });

  it.each([
    [{ prompt: undefined }, "input", "required"],
    [{ prompt: 5 }, "input.prompt", "type"],
    [{ steps: "many" }, "input.steps", "type"],
    [{ steps: "51" }, "input.steps", "maximum"],
    [{ samples: 3 }, "input.samples", "enum"],
    [{ size: "huge" }, "input.size", "anyOf"],
    [{ image: "./a.png" }, "input.image", "format"],
    [{ frames: ["file:///a.png"] }, "input.frames", "format"],
  ])("refuses %j", async (input, field, type) => {
    const { create, standIn } = await setUp({ models });
    expect(await (await create("acme/picky", { ...PROMPT, ...input })).json()).toMatchObject({
      status: 422,
      detail: expect.stringContaining(`- ${field}: `),
      invalid_fields: [{ field, type }],
    });
    expect(standIn.predictions).toEqual([]);
  });
});

describe("Prefer: wait", () => {
  it("answers with the finished prediction", async () => {
    const { create } = await setUp({ durationMs: 20 });
    const response = await create("acme/text", PROMPT, { prefer: "wait" });
    expect(response.headers.get("preference-applied")).toBe("wait");
    expect((await response.json()).status).toBe("succeeded");
  });

  it("answers 202 when the wait runs out, and the prediction goes on", async () => {
    const { model, release } = heldModel("acme/held");
    const { create, standIn } = await setUp({ models: [model] });
    expect((await create("acme/held", PROMPT, { prefer: "wait=1" })).status).toBe(202);
    release("late");
    await standIn.waitFor(() => standIn.predictions[0].status === "succeeded");
    expect(standIn.predictions[0].output).toEqual(["late"]);
  });
});

describe("throttle", () => {
  it("refuses creates over the limit until it is lifted", async () => {
    const { create, standIn } = await setUp();
    standIn.throttle({ creates: 2, perMs: 600_000 });
    const responses = await Promise.all([1, 2, 3].map(() => create("acme/text")));
    expect(responses.map(({ status }) => status).sort()).toEqual([201, 201, 429]);
    const refused = await create("acme/text");
    expect(refused.headers.has("retry-after")).toBe(false);
    expect((await refused.json()).retry_after).toBeGreaterThan(0);

    standIn.throttle(undefined);
    expect((await create("acme/text")).status).toBe(201);
    expect(standIn.predictions).toHaveLength(3);
  });

  it("sends Retry-After on request", async () => {
    const { create, standIn } = await setUp();
    standIn.throttle({ creates: 0, perMs: 3000, header: true });
    const response = await create("acme/text");
    expect(response.headers.get("retry-after")).toBe("3");
    expect((await response.json()).retry_after).toBe(3);
  });

  it("admits again once the window has passed", async () => {
    const { create, standIn } = await setUp();
    standIn.throttle({ creates: 1, perMs: 20 });
    await create("acme/text");
    await standIn.waitFor(() => Date.now() > standIn.predictions[0].createdAt + 20);
    expect((await create("acme/text")).status).toBe(201);
  });
});
