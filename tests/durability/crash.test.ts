import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { imageModel, textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { KILLS, repeatTrials, runThroughKills } from "../support/crash.js";
import { seeded } from "../support/random.js";
import { tempDir } from "../support/temp.js";
import { CRITIC, LIST_DELAY, modelWith, PAINTER, standInWith, URI, WRITER } from "../support/world.js";

/** Keeps the product's own search of a minute, against a list that is up to 45 s late. Otherwise both are shortened. */
const REAL_TIME = process.env.CRASH_REAL_TIME === "1";
const LATEST_LIST_MS = (REAL_TIME ? 60 : LIST_DELAY) * 750;
const AT_ONCE = Math.min(REAL_TIME ? 32 : 8, Math.ceil(KILLS / 3));

/** Six paid steps: streamed text, two pictures with identical input, a file passed on, an upload and a join. */
const DEFINITIONS = `
name: demo
agents:
  - { id: draft, model: ${WRITER}, input_map: { prompt: topic }, estimated_cost: 0.01 }
  - { id: left, model: ${PAINTER}, estimated_cost: 0.01 }
  - { id: right, model: ${PAINTER}, estimated_cost: 0.01 }
  - { id: look, model: solo/look, estimated_cost: 0.01 }
  - { id: own, model: solo/look, with: { image: photo.png, prompt: "\${{ topic }}" }, estimated_cost: 0.01 }
  - { id: sum, model: ${CRITIC}, input_map: { prompt: output.look + output.own }, estimated_cost: 0.01 }
edges:
  - { from: draft, to: left }
  - { from: draft, to: right }
  - { from: left, to: look }
  - { from: look, to: sum }
  - { from: own, to: sum }
`;

/** Official models may be listed under other names, and pictures may be on another host. */
const modelsFor = (random) => {
  const alias = (name) => (random.below(2) === 0 ? undefined : name.replace("acme", "internal"));
  const paint = (_, { file, presignedFile, id }) =>
    random.below(2) === 0 ? file("out.png", id.repeat(20_000)) : presignedFile(id.repeat(20_000));
  return [
    textModel(WRITER, { reply: () => "a draft of several words", durationMs: 60, shownAs: alias(WRITER) }),
    textModel(CRITIC, { reply: ({ prompt }) => `sum of ${prompt}`, shownAs: alias(CRITIC) }),
    imageModel(PAINTER, { run: paint, shownAs: alias(PAINTER) }),
    modelWith("solo/look", { image: URI, prompt: { type: "string" } }, () => "seen.", {
      required: ["image"],
      official: false,
    }),
  ];
};

const FAULTS = [
  { route: "create", accepted: true, drop: true },
  { route: "create", accepted: true, status: 502 },
  { route: "create", accepted: true, delayMs: 150 },
  { route: "create", accepted: true, status: 504 },
  { route: "create", status: 503 },
  { route: "create", status: 429, body: { retry_after: 0.1 } },
  { route: "get", status: 503 },
  { route: "list", status: 500 },
  { route: "stream", cut: true },
  { route: "download", cut: true },
  { route: "upload", accepted: true, drop: true },
];

/** Takes one run to its end, killing it up to `most` times on the way, and gives how many kills landed. */
async function trial(seed, most) {
  const random = seeded(seed);
  const standIn = await standInWith({
    models: modelsFor(seeded(seed + 0.5e6)),
    listDelayMs: random.below(LATEST_LIST_MS),
    showInput: (input, route) => (route === "list" && seed % 2 === 0 ? { prompt: "cut…" } : input),
  });
  const env = { ...standIn.env, ...(REAL_TIME && { REPLICATE_LIST_DELAY: "" }) };
  for (let n = 0; n < 4; n += 1) standIn.inject({ ...random.pick(FAULTS), skip: random.below(5) });
  const cwd = tempDir({ "replicate-agent.yaml": DEFINITIONS, "photo.png": "photo" });
  const { result, kills, lost } = await runThroughKills({
    seed,
    random,
    most,
    cwd,
    env,
    standIn,
    jobs: standIn.predictions,
  });

  // A request with no clear reply and no job is counted, since it might have been charged.
  expect({ seed, predictions: standIn.predictions.length, cost: result.cost }).toEqual({
    seed,
    predictions: 6,
    cost: { usd: (6 + lost) / 100, unpriced: 0 },
  });
  const { right, sum } = result.output.value;
  const pictures = [result.steps[1].value, right].map(({ path }) => readFileSync(path, "utf8"));
  const painted = standIn.predictions
    .filter(({ model }) => model === PAINTER)
    .map(({ id }) => id.repeat(20_000));
  expect([sum, pictures.map(digest).sort()]).toEqual(["sum of seen.seen.", painted.map(digest).sort()]);
  await standIn.close();
  return kills;
}

const digest = (text) => createHash("sha256").update(text).digest("hex");

it(`loses nothing and buys nothing twice over ${KILLS} kills under faults`, {
  timeout: (REAL_TIME ? 600_000 : 60_000) + KILLS * 10_000,
}, async () => {
  const { kills, runs } = await repeatTrials(KILLS, AT_ONCE, trial);
  console.log(`${kills} kills over ${runs} runs, each of which ended with its 6 predictions and whole files`);
});
