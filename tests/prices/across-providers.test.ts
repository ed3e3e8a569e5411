import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FalFailure, imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { modelWith, PAINTER, URI, WRITER } from "../support/world.js";
import { FAL_PAINTER, pricedPainter, twoProviders } from "./two-providers.js";

const RUN = ["workflows", "run", "poster", "--input", '{"prompt": "tea"}'];
const poster = (steps, more = {}) => ({ workflows: [{ name: "poster", steps }], ...more });
const sha256Of = ({ path }) => createHash("sha256").update(readFileSync(path)).digest("hex");
const requestsTo = (standIn, name) => standIn.requests.filter(({ route }) => route === name);

const ROUND_TRIP = poster(
  [
    { id: "first", agent: FAL_PAINTER },
    { id: "second", agent: PAINTER, with: { prompt: "in ink" } },
    { id: "third", agent: FAL_PAINTER, with: { prompt: "in colour" } },
  ],
  { prices: { [PAINTER]: { per_output: 0.04 } } },
);

describe("a picture", () => {
  it("goes from fal to Replicate and back with no mapping, and the total says how it is known", async () => {
    const { run, json, fal, replicate } = await twoProviders(ROUND_TRIP);
    const { code, stdout, stderr } = await run([...RUN, "--budget", "0.08"]);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain("$0.08 ($0.04 billed, $0.04 computed)");

    const [{ id }] = await json(["runs", "list"]);
    const [first, second] = (await json(["runs", "show", id])).steps.map(({ value }) => value);
    expect(replicate.predictions.map(({ input }) => input)).toEqual([
      { prompt: "in ink", image: expect.any(String) },
    ]);
    expect(fal.jobs.map(({ input }) => input)).toEqual([
      { prompt: "tea" },
      { prompt: "in colour", image_url: fal.uploads[0].url },
    ]);
    expect(replicate.uploads.map(({ sha256 }) => sha256)).toEqual([sha256Of(first.images[0])]);
    expect(fal.uploads.map(({ sha256 }) => sha256)).toEqual([sha256Of(second)]);
  });

  it("goes from one fal model to another without an upload, alone or as the items of a foreach", async () => {
    const { run, fal } = await twoProviders(
      poster([
        { foreach: "[1]", steps: [{ agent: FAL_PAINTER, with: { prompt: "scene" } }] },
        { id: "second", agent: FAL_PAINTER, with: { prompt: "in ink" } },
        { id: "third", agent: FAL_PAINTER, with: { prompt: "in colour" } },
      ]),
    );
    expect(await run(RUN)).toMatchObject({ code: 0 });
    const made = fal.jobs.map(({ output }) => output.images[0].url);
    expect(fal.jobs.slice(1).map(({ input }) => input)).toEqual([
      { prompt: "in ink", image_url: made[0] },
      { prompt: "in colour", image_url: made[1] },
    ]);
    expect(fal.uploads).toEqual([]);
  });
});

describe("the details beside a fal picture", () => {
  const seeded = { prompt: { type: "string" }, seed: { type: "integer" } };

  it("are never sent in its place to a model that takes no file", async () => {
    const { run, fal, replicate } = await twoProviders(
      poster([{ agent: FAL_PAINTER }, { agent: "acme/film" }]),
      {
        models: [modelWith("acme/film", seeded, () => "film")],
      },
    );
    expect(await run(RUN)).toMatchObject({ code: 2, stderr: expect.stringContaining("It takes no file") });
    expect([...fal.jobs, ...replicate.predictions]).toEqual([]);
  });

  it("are not sent along with it, even if its key is also the next model's input", async () => {
    const upscale = (_, { file }) => ({ image: file("big.png", "big"), seed: 7 });
    const { run, replicate } = await twoProviders(
      poster([{ agent: FAL_PAINTER }, { agent: PAINTER, with: { prompt: "vary" } }]),
      { fal: { models: [pricedPainter({ run: upscale })] } },
    );
    expect(await run(RUN)).toMatchObject({ code: 0 });
    expect(replicate.predictions[0].input).toEqual({ prompt: "vary", image: expect.any(String) });
  });
});

describe("a list of files", () => {
  const editor = modelWith("acme/editor", { images: { type: "array", items: URI } }, () => "edited");
  const editing = (images) =>
    twoProviders(
      poster([
        { agent: FAL_PAINTER, with: { prompt: "${{ prompt }}", num_images: 2 } },
        { agent: "acme/editor", with: { images } },
      ]),
      { models: [editor], files: { "logo.png": "logo" } },
    );
  const withLogo = (prompt = "tea") => [...RUN.slice(0, -1), JSON.stringify({ prompt, logo: "logo.png" })];

  it.each(["logo.png", "${{ input.logo }}"])("takes a step's pictures together with %s", async (logo) => {
    const { run, replicate } = await editing(["${{ output }}", logo]);
    expect(await run(withLogo())).toMatchObject({ code: 0 });
    expect(replicate.predictions[0].input.images).toHaveLength(3);
    expect(replicate.uploads.map(({ size }) => size)).toContain("logo".length);
  });

  it("is refused before anything is bought if its own file is missing", async () => {
    const { run, fal } = await editing(["${{ output }}", "lgoo.png"]);
    expect(await run(RUN)).toMatchObject({ code: 2, stderr: expect.stringContaining("lgoo.png") });
    expect(fal.jobs).toEqual([]);
  });

  it("reads no path that a model wrote beside one that a person wrote", async () => {
    const { run, replicate } = await twoProviders(
      poster([{ agent: WRITER }, { agent: "acme/editor", with: { images: ["${{ output }}", "logo.png"] } }]),
      {
        models: [editor, textModel(WRITER, { reply: () => "own.png" })],
        files: { "logo.png": "logo", "own.png": "private" },
      },
    );
    expect(await run(RUN)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("never read as a local path"),
    });
    expect(replicate.uploads).toEqual([]);
  });
});

describe("several pictures", () => {
  const agents = [{ id: "three", model: FAL_PAINTER, output_type: "image", defaults: { num_images: 3 } }];

  it.each([[[]], [["--offline"]]])("are a list for a foreach and for a pick, with %j", async (flags) => {
    const { run, json } = await twoProviders(
      poster(
        [
          { id: "made", agent: "three" },
          { id: "each", foreach: "output", steps: [{ value: "item" }] },
          { approval: "Which?", choose: "steps.made.output" },
        ],
        { agents },
      ),
    );
    expect(await run([...RUN, ...flags])).toMatchObject({ code: 3 });
    const [{ id }] = await json(["runs", "list"]);
    const { steps, approvals } = await json(["runs", "show", id]);
    expect(steps.find((step) => step.id === "each").value).toHaveLength(3);
    expect(approvals[0].choices).toHaveLength(3);
  });

  it("are resized by a command whose output is a pipe", async () => {
    const resize = { foreach: "output", steps: [{ tool: "image.resize", with: { width: 8 } }] };
    const { run } = await twoProviders(poster([{ agent: "three" }, resize], { agents }));
    expect(await run([...RUN, "--offline"])).toMatchObject({ code: 0 });
  });
});

describe("a batch with a limit, whose rows wait for a person", () => {
  const BATCH = ["workflows", "batch", "poster", "--input", "rows.csv", "--out", "out"];
  const reviewed = () =>
    twoProviders(
      poster([{ agent: FAL_PAINTER }, { approval: "Good?" }, { agent: PAINTER, with: { prompt: "vary" } }], {
        prices: { [PAINTER]: { per_output: 0.5 } },
      }),
      { files: { "rows.csv": "prompt\ntea\njam\nink\n" } },
    );

  it("still shows their questions once the limit is reached", async () => {
    const { run, resultOf } = await reviewed();
    const first = await run([...BATCH, "--max-calls", "3"]);
    expect(first.stdout).toContain("answer the questions and then");
    await run(["runs", "approve", /runs approve (\S+)/.exec(first.stdout)[1]]);
    expect((await resultOf(BATCH)).counts).toMatchObject({ paused: 3, pending: 0 });
  });

  it("carries on while fal's prices cannot be read", async () => {
    const { run, fal, replicate } = await reviewed();
    const { stdout } = await run([...BATCH, "--budget", "5"]);
    fal.inject({ route: "pricing", status: 500, times: Infinity });
    await run(["runs", "approve", /runs approve (\S+)/.exec(stdout)[1]]);
    expect(await run(BATCH)).toMatchObject({ code: 3, stdout: expect.stringContaining("1 done") });
    expect([fal.jobs.length, replicate.predictions.length]).toEqual([3, 1]);
  });
});

describe("a forecast", () => {
  const PRICES = { prices: { [PAINTER]: { per_output: 0.1 } } };
  const counting = modelWith(
    PAINTER,
    { prompt: { type: "string" }, num_outputs: { type: "integer" } },
    () => "made",
  );
  const forecast = async (steps, rows) => {
    const { run } = await twoProviders(poster(steps, PRICES), {
      models: [counting],
      files: { "rows.csv": rows },
    });
    const { stdout, stderr } = await run([
      "workflows",
      "batch",
      "poster",
      "--input",
      "rows.csv",
      "--out",
      "out",
      "--dry-run",
    ]);
    return /Forecast: (.*)/.exec(stdout)?.[1] ?? stderr;
  };

  it.each([
    [{ agent: FAL_PAINTER, with: { prompt: "tea", num_images: "${{ n }}" } }, "n\n4\n1", "$0.10"],
    [{ agent: PAINTER, with: { prompt: "tea", num_outputs: "${{ n }}" } }, "n\n4\n1", "$0.50"],
    [{ agent: FAL_PAINTER }, "prompt,num_images\ntea,4\njam,", "$0.10"],
  ])("counts the outputs that each row asks %j for", async (step, rows, expected) => {
    expect(await forecast([step], rows)).toBe(expected);
  });

  it("says that it may be more if an earlier step chooses the number", async () => {
    const steps = [
      { agent: PAINTER },
      { agent: FAL_PAINTER, with: { prompt: "tea", num_images: "${{ output }}" } },
    ];
    expect(await forecast(steps, "prompt\ntea")).toMatch(/\$0\.12.*more/);
  });
});

it("keeps two providers' models of one name apart, and warns of a price that names the wrong one", async () => {
  const twin = `fal:${PAINTER}`;
  const options = { fal: { models: [pricedPainter({ name: PAINTER })] } };
  const prices = { prices: { [PAINTER]: { per_output: 0.5 } } };
  const both = await twoProviders(
    poster([{ agent: twin }, { agent: PAINTER, with: { prompt: "ink" } }], prices),
    options,
  );
  expect(await both.run(RUN)).toMatchObject({ code: 0, stderr: "" });
  expect((await both.json(["runs", "costs"])).models).toMatchObject([
    { model: PAINTER, usd: 0.5 },
    { model: twin, usd: 0.02 },
  ]);

  const one = await twoProviders(poster([{ agent: twin }], prices), options);
  expect((await one.run(RUN)).stderr).toContain(
    `is not used. If it is meant for this model, name it ${twin}.`,
  );
});

it("suggests fal: for one of fal's own models", async () => {
  const { run } = await twoProviders(poster([{ agent: "fal-ai/flux/schnell" }]));
  expect((await run(RUN)).stderr).toContain('Did you mean "fal:fal-ai/flux/schnell"?');
});

it("offers to look again for a lost submit, and finds it before --buy-again pays", async () => {
  const { run, json, fal } = await twoProviders(poster([{ agent: FAL_PAINTER }]), {
    fal: { history: { delayMs: 600_000 } },
  });
  fal.inject({ route: "submit", accepted: true, drop: true });
  const { code, stdout } = await run(RUN);
  const [{ id }] = await json(["runs", "list"]);
  expect([code, stdout]).toEqual([3, expect.stringContaining(`runs resume ${id}\n`)]);

  fal.setHistory({});
  expect(await run(["runs", "resume", id, "--buy-again"])).toMatchObject({ code: 0 });
  expect(fal.jobs).toHaveLength(1);
});

describe("a refusal", () => {
  const SENSITIVE = "The input or output was flagged as sensitive. (E005)";
  const refuse = (error) => () => Promise.reject(error);

  it("on fal falls back to Replicate, with no retry", async () => {
    const { run, fal, replicate } = await twoProviders(
      poster([{ agent: FAL_PAINTER, retries: 3, fallback: PAINTER }]),
      { fal: { models: [pricedPainter({ run: refuse(FalFailure.contentPolicy()) })] } },
    );
    expect(await run(RUN)).toMatchObject({ code: 0 });
    expect([fal.jobs.length, replicate.predictions.length]).toEqual([1, 1]);
  });

  it("on Replicate falls back to fal, with no retry", async () => {
    const { run, fal, replicate } = await twoProviders(
      poster([{ agent: PAINTER, retries: 3, fallback: FAL_PAINTER }]),
      {
        models: [imageModel(PAINTER, { run: refuse(new Error(SENSITIVE)) })],
      },
    );
    expect(await run(RUN)).toMatchObject({ code: 0 });
    expect([replicate.predictions.length, fal.jobs.length]).toEqual([1, 1]);
  });

  it("leaves the next step a picture from whichever provider made it", async () => {
    const steps = [
      { agent: PAINTER, fallback: FAL_PAINTER },
      { agent: "acme/editor", with: { prompt: "in ink" } },
    ];
    const { run, replicate } = await twoProviders(poster(steps), {
      models: [imageModel(PAINTER, { run: refuse(new Error(SENSITIVE)) }), imageModel("acme/editor")],
    });
    expect(await run(RUN)).toMatchObject({ code: 0 });
    expect(replicate.predictions[1].input).toEqual({ prompt: "in ink", image: expect.any(String) });
  });
});

it("pauses when fal has no credit, uses no fallback, and goes on once it has", async () => {
  const { run, fal, replicate } = await twoProviders(
    poster([{ agent: WRITER }, { agent: FAL_PAINTER, retries: 2, fallback: PAINTER }]),
  );
  fal.setCredit(false);
  const paused = await run(RUN);
  expect(paused.code).toBe(3);
  expect(paused.stdout + paused.stderr).toMatch(/credit|balance/);
  expect(requestsTo(fal, "submit")).toHaveLength(1);

  fal.setCredit(true);
  expect(await run(RUN)).toMatchObject({ code: 0 });
  expect(replicate.predictions.map(({ model }) => model)).toEqual([WRITER]);
  expect(fal.jobs).toHaveLength(1);
});

it("refuses a misspelt input of a fal model before anything is bought", async () => {
  const { run, fal, replicate } = await twoProviders(
    poster([{ agent: WRITER }, { agent: FAL_PAINTER, with: { num_image: 2 } }]),
  );
  const { code, stderr } = await run(RUN);
  expect(code).toBe(2);
  expect(stderr).toContain('Did you mean "num_images"?');
  expect([...fal.jobs, ...replicate.predictions]).toEqual([]);
});

describe("a route", () => {
  const routed = (replicatePrice) =>
    poster(
      [
        {
          foreach: "[1, 2, 3, 4, 5]",
          max_concurrency: 1,
          steps: [
            {
              route: { tags: ["paint"], optimize: "cost" },
              with: { prompt: "scene ${{ item }}" },
              retries: 1,
            },
          ],
        },
      ],
      {
        prices: { [PAINTER]: { per_output: replicatePrice } },
        agents: [
          { id: "on-replicate", model: PAINTER, tags: ["paint"] },
          { id: "on-fal", model: FAL_PAINTER, tags: ["paint"] },
        ],
      },
    );

  it.each([
    [0.05, { fal: 3, replicate: 0 }, 0.06],
    [0.015, { fal: 0, replicate: 4 }, 0.06],
  ])(
    "picks the cheaper provider when Replicate's picture costs %d, up to the budget",
    async (price, jobs, usd) => {
      const { resultOf, fal, replicate } = await twoProviders(routed(price));
      const result = await resultOf([...RUN, "--budget", "0.07"]);
      expect(result).toMatchObject({ status: "paused", cost: { usd } });
      expect({ fal: fal.jobs.length, replicate: replicate.predictions.length }).toEqual(jobs);
    },
  );

  it("counts both providers' calls against one budget", async () => {
    const { run: paint } = pricedPainter();
    const failsSecond = (input, context) =>
      context.index === 1 ? Promise.reject(new Error("out of ink")) : paint(input, context);
    const { resultOf, fal, replicate } = await twoProviders(routed(0.05), {
      fal: { models: [pricedPainter({ run: failsSecond })] },
    });
    const result = await resultOf([...RUN, "--budget", "0.1"]);
    expect(result).toMatchObject({ status: "paused", cost: { usd: 0.09 } });
    expect(fal.jobs.map(({ status }) => status)).toEqual(["succeeded", "failed", "succeeded"]);
    expect(replicate.predictions).toHaveLength(1);
  });
});

it("makes seven of 40 unpriced calls under --max-calls 7, and the rest when it is raised", async () => {
  const items = JSON.stringify(Array.from({ length: 20 }, (_, n) => n));
  const both = [PAINTER, FAL_PAINTER].map((agent) => ({ agent, with: { prompt: "scene ${{ item }}" } }));
  const { run, fal, replicate } = await twoProviders(
    poster([{ foreach: items, steps: [{ parallel: both }] }]),
    {
      fal: { models: [pricedPainter({ price: undefined })] },
    },
  );
  const bought = () => fal.jobs.length + replicate.predictions.length;
  expect(await run([...RUN, "--max-calls", "7"])).toMatchObject({ code: 3 });
  expect(bought()).toBe(7);
  expect(await run([...RUN, "--max-calls", "7"])).toMatchObject({ code: 3 });
  expect(bought()).toBe(7);
  expect(await run([...RUN, "--max-calls", "40"])).toMatchObject({ code: 0 });
  expect(bought()).toBe(40);
});

it("keeps each key from the store, the report, the output, the file hosts and the other provider", async () => {
  const { run, json, fal, replicate, dir } = await twoProviders(ROUND_TRIP);
  const keys = [replicate.token, ...fal.key.split(":")];
  const printed = await run(RUN);
  const [{ id }] = await json(["runs", "list"]);
  expect(await run(["runs", "report", id])).toMatchObject({ code: 0 });

  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ name }) => /\.(html|db|sqlite)$/.test(name)).length).toBeGreaterThanOrEqual(2);
  const keyless = [fal, replicate].flatMap((standIn) => requestsTo(standIn, "download"));
  expect(keyless).toHaveLength(3);
  const texts = [
    JSON.stringify([printed, keyless, requestsTo(fal, "upload")]),
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")),
  ];
  expect(keys.filter((key) => texts.some((text) => text.includes(key)))).toEqual([]);
  expect(JSON.stringify(fal.requests)).not.toContain(replicate.token);
  expect(JSON.stringify(replicate.requests)).not.toContain(fal.key);
  expect(JSON.stringify(fal.requests)).toContain(fal.key);
});

it("has no file in the engine that names fal or the AI SDK", () => {
  const files = readdirSync(new URL("../../packages/engine/src", import.meta.url), {
    recursive: true,
    withFileTypes: true,
  }).filter((entry) => entry.isFile());
  const naming = files.filter(({ parentPath, name }) =>
    /\bfal\b|FAL_|\bai[- ]?sdk\b/i.test(readFileSync(join(parentPath, name), "utf8")),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(naming.map(({ name }) => name)).toEqual([]);
});
