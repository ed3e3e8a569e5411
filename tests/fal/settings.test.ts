import { join } from "node:path";
import { AgentRegistry, loadWorkflowsFile, WorkflowRegistry } from "@replicate-agent/engine";
import { fal, replicate } from "@replicate-agent/providers";
import { type FalStandIn, falImageModel } from "@replicate-agent/testing";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import { standInWith } from "../support/world.js";
import { falStandInWith, PAINTER } from "./support.js";

let standIn: FalStandIn;

beforeEach(async () => {
  standIn = await falStandInWith({
    models: [falImageModel("acme/sketcher", { description: "Draws in pencil" })],
  });
  for (const name of ["FAL_KEY", "FAL_KEY_ID", "FAL_KEY_SECRET", "FAL_LIST_DELAY"]) vi.stubEnv(name, "");
  vi.stubEnv("FAL_BASE_URL", standIn.url);
});
afterEach(() => vi.unstubAllEnvs());

it("needs no key to be made, and asks for one when a model is needed", async () => {
  const provider = fal();
  expect({ ...provider }).toMatchObject({ name: "fal", keyVariable: "FAL_KEY", listDelay: undefined });
  await expect(provider.describe(PAINTER)).rejects.toMatchObject({
    code: "unauthenticated",
    message: expect.stringContaining("FAL_KEY is not set"),
  });
  await expect(provider.search("acme", { limit: 1 })).rejects.toMatchObject({ code: "unauthenticated" });
  expect(standIn.requests).toEqual([]);
});

it("searches by words, up to a limit", async () => {
  const provider = fal({ key: standIn.key });
  expect(await provider.search("PENCIL draws", { limit: 500 })).toEqual([
    { model: "acme/sketcher", description: "Draws in pencil" },
  ]);
  expect(await provider.search("acme", { limit: 1 })).toHaveLength(1);
});

it.each([
  ["FAL_KEY", (key) => ({ FAL_KEY: key, FAL_KEY_ID: "a", FAL_KEY_SECRET: "b" }), {}],
  ["FAL_KEY_SECRET", (key) => ({ FAL_KEY_ID: key.split(":")[0], FAL_KEY_SECRET: key.split(":")[1] }), {}],
  ["TEAM_KEY", (key) => ({ TEAM_KEY: key, FAL_KEY: "other" }), { apiKeyEnv: "TEAM_KEY" }],
])("reads the key from %s", async (variable, envOf, options) => {
  for (const [name, value] of Object.entries(envOf(standIn.key))) vi.stubEnv(name, value);
  const provider = fal(options);
  expect([provider.keyVariable, await provider.doctor()]).toEqual([variable, "accepted"]);
});

it("finds a wrong key in doctor and in the check", async () => {
  vi.stubEnv("FAL_KEY", "wrong-key");
  const refusal = { code: "unauthenticated", message: expect.stringContaining("Check FAL_KEY") };
  await expect(fal().doctor()).rejects.toMatchObject(refusal);
  await expect(fal().describe(PAINTER)).rejects.toMatchObject(refusal);
});

it("refuses wrong options", async () => {
  expect(() => fal({ token: "x" })).toThrow('unknown option "token"');
  expect(() => fal({ key: "x", apiKeyEnv: "X" })).toThrow("not both");
  await expect(fal({ baseUrl: `${standIn.url}/v1` }).doctor()).rejects.toThrow("must be an origin");
  vi.stubEnv("FAL_LIST_DELAY", "soon");
  expect(() => fal().listDelay).toThrow("FAL_LIST_DELAY must be a number");
});

it.each(["flux", "acme/../v1", "acme/painter?x=1"])(
  "refuses the name %s without a request",
  async (model) => {
    await expect(fal({ key: standIn.key }).describe(model)).rejects.toMatchObject({ code: "unknown_model" });
    expect(standIn.requests).toEqual([]);
  },
);

it("is made from YAML by its own settings schema", async () => {
  const made = [];
  const factory = Object.assign((settings) => made[made.push(fal(settings)) - 1], {
    settingsSchema: fal.settingsSchema,
  });
  const load = (settings) => {
    const dir = tempDir({
      "a.yaml": `providers:\n  team: { type: fal, ${settings} }\nagents:\n  - { id: a, provider: team, model: ${PAINTER} }\n`,
    });
    return loadWorkflowsFile(join(dir, "a.yaml"), {
      agents: new AgentRegistry(),
      workflows: new WorkflowRegistry(),
      providers: { fal: factory },
    });
  };
  await load(
    `api_key_env: TEAM_KEY, base_url: "${standIn.url}", list_delay: 5, patience: 9, idle_timeout: 2`,
  );
  expect(made).toMatchObject([{ name: "team", keyVariable: "TEAM_KEY", listDelay: 5 }]);
  await expect(load("list_dealy: 5")).rejects.toThrow("list_delay");
});

describe("replicate()", () => {
  it("has search, doctor, its key's variable and each model's page too", async () => {
    const { url, token } = await standInWith();
    vi.stubEnv("REPLICATE_API_TOKEN", token);
    const provider = replicate({ baseUrl: url });
    expect(await provider.search("image", { limit: 500 })).toEqual([
      { model: "acme/painter", description: "A stand-in image model" },
    ]);
    expect(await provider.search("acme", { limit: 2 })).toHaveLength(2);
    expect([await provider.doctor(), provider.keyVariable]).toEqual([
      "accepted for stand-in",
      "REPLICATE_API_TOKEN",
    ]);
    expect((await provider.describe("acme/painter")).page).toBe("https://replicate.com/acme/painter");
  });
});
