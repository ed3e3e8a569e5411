import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { CONTROLS, HOSTILE } from "../cli/support.js";
import { PAINTER, WRITER } from "../support/world.js";
import { FAL_PAINTER, pricedPainter, twoProviders } from "./two-providers.js";

const PRICES = { prices: { [PAINTER]: { per_output: 0.04 } } };
const using = (...models) => ({
  workflows: [{ name: "poster", steps: models.map((agent) => ({ agent, with: { prompt: "tea" } })) }],
});

describe("models search", () => {
  it("gives each provider's models with their inputs, output and price, and buys nothing", async () => {
    const { run, json, fal, replicate } = await twoProviders(PRICES);
    expect(await json(["models", "search", "painter"])).toMatchObject([
      { name: PAINTER, price: { source: "user", summary: "$0.04 per output" } },
      { name: FAL_PAINTER, price: { source: "provider", summary: "$0.02 per image" } },
    ]);
    const { stdout } = await run(["models", "search", "painter"]);
    expect(stdout).toContain("prompt (required), image_url");
    expect(stdout).toContain("{ images: list of file, seed: integer");
    expect([...fal.jobs, ...replicate.predictions]).toEqual([]);
  });

  it("asks only the provider that is named", async () => {
    const { json, run, replicate } = await twoProviders(PRICES);
    expect(await json(["models", "search", "painter", "--provider", "fal"])).toMatchObject([
      { name: FAL_PAINTER },
    ]);
    expect(replicate.requests).toEqual([]);
    expect(await run(["models", "search", "painter", "--provider", "fall"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "fal"?'),
    });
  });

  it.each([
    ["FAL_KEY", "", "fal", PAINTER],
    ["FAL_KEY", "wrong:key", "fal", PAINTER],
    ["REPLICATE_API_TOKEN", "", "replicate", FAL_PAINTER],
  ])("says what it left out when %s is '%s'", async (variable, value, provider, found) => {
    const { run } = await twoProviders(PRICES);
    const { code, stdout, stderr } = await run(["models", "search", "painter"], { [variable]: value });
    expect(code).toBe(0);
    expect(stderr).toMatch(new RegExp(`${provider} was not searched: .*${variable}`));
    expect(stdout.match(/^\S*acme.*/gm)).toEqual([found]);
  });

  it("says so when nothing fits, and keeps a description from controlling the terminal", async () => {
    const { run } = await twoProviders(PRICES, {
      fal: { models: [pricedPainter({ description: HOSTILE })] },
    });
    expect((await run(["models", "search", "bagpipes"])).stdout).toContain("No model fits");
    for (const args of [
      ["search", "painter"],
      ["show", FAL_PAINTER],
    ]) {
      const { stdout } = await run(["models", ...args]);
      expect(stdout).toContain("safe");
      expect(stdout).not.toMatch(CONTROLS);
    }
  });
});

describe("models show", () => {
  it.each([PAINTER, FAL_PAINTER])("gives a step for %s that runs as it is pasted", async (name) => {
    const { run, dir, fal, replicate } = await twoProviders(PRICES);
    const [, step] = (await run(["models", "show", name])).stdout.split("A step to paste\n");
    writeFileSync(
      join(dir, "replicate-agent.yaml"),
      JSON.stringify({ workflows: [{ name: "pasted", steps: parse(step) }] }),
    );
    expect(await run(["workflows", "run", "pasted", "--input", '{"prompt": "tea"}'])).toMatchObject({
      code: 0,
    });
    expect([...fal.jobs, ...replicate.predictions]).toMatchObject([{ input: { prompt: "tea" } }]);
  });

  it("invents no price, and gives the page to look it up on", async () => {
    const { run } = await twoProviders(PRICES);
    expect((await run(["models", "show", WRITER])).stdout).toMatch(
      /Price: +not known\n +Page: +https:\/\/replicate.com\/acme\/writer/,
    );
  });

  it("refuses a model that does not exist", async () => {
    const { run } = await twoProviders(PRICES);
    expect(await run(["models", "show", "fal:acme/none"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('fal has no model "acme/none"'),
    });
  });
});

describe("doctor", () => {
  const NO_KEYS = { FAL_KEY: "", REPLICATE_API_TOKEN: "" };
  const failed = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

  it.each([
    [[FAL_PAINTER], ["fal"]],
    [[PAINTER], ["token"]],
    [
      [FAL_PAINTER, PAINTER],
      ["fal", "token"],
    ],
  ])("asks only for the keys that %j need", async (models, needed) => {
    const { json, fal, replicate } = await twoProviders(using(...models));
    expect(failed(await json(["doctor"], NO_KEYS))).toEqual(needed);
    expect(await json(["doctor"])).toMatchObject({ ok: true });
    expect([fal.requests.length > 0, replicate.requests.length > 0]).toEqual(
      ["fal", "token"].map((name) => needed.includes(name)),
    );
  });

  it("checks the provider of a fallback, and finds a key that is wrong", async () => {
    const { json } = await twoProviders({
      workflows: [{ name: "poster", steps: [{ agent: PAINTER, fallback: FAL_PAINTER }] }],
    });
    const report = await json(["doctor"], { FAL_KEY: "wrong:key" });
    expect(failed(report)).toEqual(["fal"]);
    expect(JSON.stringify(report)).toContain("Put FAL_KEY=<your key> in .env");
    expect(JSON.stringify(report)).not.toContain("wrong:key");
  });

  it("needs no key for a workflow that calls no model", async () => {
    const { json } = await twoProviders({ workflows: [{ name: "sum", steps: [{ value: "1 + 1" }] }] });
    expect(await json(["doctor"], NO_KEYS)).toMatchObject({ ok: true });
  });
});

describe("a fal entry under providers", () => {
  const declaring = (settings) => `
providers:
  team: { type: fal, ${settings} }
workflows:
  - { name: poster, steps: [{ agent: "team:acme/painter/fast", with: { prompt: tea } }] }`;

  it("gives a second account its own name and key", async () => {
    const { run, fal } = await twoProviders(declaring("api_key_env: TEAM_KEY"));
    expect(await run(["workflows", "run", "poster"], { FAL_KEY: "", TEAM_KEY: fal.key })).toMatchObject({
      code: 0,
    });
    expect(fal.jobs).toHaveLength(1);
  });

  it("is checked by the factory's own schema, with the line of a mistake", async () => {
    const { run } = await twoProviders(declaring("api_key_evn: TEAM_KEY"));
    expect((await run(["workflows", "run", "poster"])).stderr).toMatch(/yaml:3.*Did you mean "api_key_env"/s);
  });
});

it("hides a key that a provider of the user's own repeats outside a run", async () => {
  const provider = `
import { hideCredential, ProviderError, registerProvider } from "@replicate-agent/engine";
const key = "mine-0123456789";
hideCredential(key);
registerProvider({
  name: "mine",
  run: () => "",
  doctor: async () => "accepted " + key,
  describe: async () => { throw new ProviderError("Wrong key " + key, { code: "unauthenticated" }); },
  search: async () => { throw new Error("Wrong key " + key); },
});`;
  const { run } = await twoProviders(using("mine:a"), { files: { "replicate-agent.config.ts": provider } });
  for (const args of [
    ["doctor"],
    ["models", "show", "mine:a"],
    ["models", "search", "a", "--provider", "mine"],
  ]) {
    const { stdout, stderr } = await run(args);
    expect(stdout + stderr).toContain("[token]");
    expect(stdout + stderr).not.toContain("0123456789");
  }
});
