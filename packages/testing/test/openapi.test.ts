import { Validator } from "@cfworker/json-schema";
import { describe, expect, it } from "vitest";
import { textModel } from "../src/index.js";
import { fixturesFolder, heldModel, PROMPT, readFixture, setUp, uploadForm } from "./support.js";

/**
 * Two things in the description are read by their intent. `nullable: true` means nothing in OpenAPI 3.1,
 * and is taken to allow null. `version` is one of any string or "hidden", which "hidden" would fail by
 * matching both, so `oneOf` is taken as `anyOf`.
 */
function asJsonSchema(schema: unknown): object {
  return JSON.parse(JSON.stringify(schema), (_key, node) => {
    if (node?.nullable === true) return { ...node, type: [node.type, "null"] };
    if (node?.oneOf) return { anyOf: node.oneOf };
    return node?.$ref ? asJsonSchema(openApi.components.schemas[node.$ref.split("/").pop()]) : node;
  });
}

const openApi = readFixture("openapi.json");

/** Checks a response against what the description says for its method, path, status and media type. */
async function violations(method: string, response: Response, damage = (body) => body): Promise<string[]> {
  const path = new URL(response.url).pathname;
  const template = Object.keys(openApi.paths).find((candidate) =>
    new RegExp(`^/v1${candidate.replace(/{\w+}/g, "[^/]+")}$`).test(path),
  );
  const { schema } =
    openApi.paths[template][method].responses[response.status].content[response.headers.get("content-type")];
  const { errors } = new Validator(asJsonSchema(schema), "2020-12").validate(damage(await response.json()));
  return errors.map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
}

const VERSION = "a".repeat(64);

describe.skipIf(!fixturesFolder)("Replicate's OpenAPI description", () => {
  const options = {
    deployments: { "acme/live": "ann/poet" },
    models: [
      textModel("ann/poet", { official: false, version: VERSION }),
      heldModel("acme/held").model,
      { name: "acme/fails", run: () => Promise.reject(new Error("no luck")) },
      { name: "acme/aborts", run: (_, { abort }) => abort() },
    ],
  };

  it.each([
    "/account",
    "/models/acme/text",
    "/models/acme/fails",
    "/models/ann/poet/versions",
    `/models/ann/poet/versions/${VERSION}`,
    "/deployments/acme/live",
    "/files/none",
  ])("holds for GET %s", async (path) => {
    const { api } = await setUp(options);
    expect(await violations("get", await api(path))).toEqual([]);
  });

  it.each([
    ["/predictions", { version: VERSION }, {}],
    ["/models/acme/text/predictions", {}, {}],
    ["/models/acme/image/predictions", {}, { prefer: "wait" }],
    ["/models/acme/held/predictions", {}, { prefer: "wait=1" }],
    ["/deployments/acme/live/predictions", {}, {}],
  ])("holds for POST %s", async (path, body, headers) => {
    const { post } = await setUp(options);
    expect(await violations("post", await post(path, { input: PROMPT, ...body }, headers))).toEqual([]);
  });

  it("holds for predictions in every state, before and after expiry", async () => {
    const { standIn, api, post, start, finish } = await setUp(options);
    await start("acme/held");
    const { id } = await start("acme/held");
    expect(await violations("post", await post(`/predictions/${id}/cancel`, {}))).toEqual([]);
    for (const model of ["acme/text", "acme/fails", "acme/aborts"]) await finish(model);
    const statuses = standIn.predictions.map(({ status }) => status);
    expect(statuses).toEqual(["processing", "canceled", "succeeded", "failed", "aborted"]);

    const paths = ["/predictions", ...standIn.predictions.map(({ id }) => `/predictions/${id}`)];
    for (const path of paths) expect(await violations("get", await api(path))).toEqual([]);
    standIn.expire();
    for (const path of paths) expect(await violations("get", await api(path))).toEqual([]);
  });

  it("holds for files", async () => {
    const { standIn, api } = await setUp();
    expect(await violations("post", await api("/files", uploadForm("x")))).toEqual([]);
    expect(await violations("get", await api(`/files/${standIn.uploads[0].id}`))).toEqual([]);
    expect(await violations("delete", await api("/files/none", { method: "DELETE" }))).toEqual([]);
    standIn.inject({ route: "upload", status: 413 });
    expect(await violations("post", await api("/files", uploadForm("x")))).toEqual([]);
  });

  it.each([
    { status: "successful" },
    { created_at: "yesterday" },
    { urls: {} },
    { input: null },
    { version: 1 },
    { error: 1 },
  ])("does not hold for a prediction with %j", async (change) => {
    const { create } = await setUp();
    const found = await violations("post", await create("acme/text"), (body) => ({ ...body, ...change }));
    expect(found.join("\n")).toContain(`#/${Object.keys(change)[0]}:`);
  });
});
