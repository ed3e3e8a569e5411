import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { showRun } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { imageModel, textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { startCli } from "../support/cli.js";
import { seeded } from "../support/random.js";
import { tempDir } from "../support/temp.js";
import { CRITIC, LIST_DELAY, modelWith, PAINTER, standInWith, URI, WRITER } from "../support/world.js";

const KILLS = Number(process.env.CRASH_KILLS ?? 12);
const SEED = Number(process.env.CRASH_SEED ?? 1);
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
  let id: string | undefined;
  for (let n = 0; n < 4; n += 1) standIn.inject({ ...random.pick(FAULTS), skip: random.below(5) });
  const cwd = tempDir({ "replicate-agent.yaml": DEFINITIONS, "photo.png": "photo" });
  for (let kills = 0; ; ) {
    const again = ["workflows", "run", "demo", "--input", '{"topic": "tea"}'];
    const command = id && random.below(2) === 0 ? ["runs", "resume", id] : again;
    const { child, done } = startCli([...command, "--json"], { cwd, env });
    if (kills < most) {
      // Counting requests, and then milliseconds, spreads the kills over the run however fast the machine is.
      const after = standIn.requests.length + 1 + random.below(16);
      const jitter = random.below(25);
      const due = standIn.waitFor(() => standIn.requests.length >= after).then(() => setTimeout(jitter));
      due.then(() => child.kill("SIGKILL")).catch(() => {});
    }
    const { code, signal, stderr, events } = await done;
    const result = events().at(-1);
    // A run that has started a job is in the store.
    if (standIn.predictions.length > 0) id ??= result?.run;
    if (signal === "SIGKILL") kills += 1;
    if (signal === "SIGKILL" && result?.status !== "succeeded") continue;
    // Three refused creates in a row fail a step, and a resume tries it again.
    if (result?.error?.code === "start_failed") continue;
    expect({ seed, status: result?.status, error: result?.error, stderr: code ? stderr : "" }).toEqual({
      seed,
      status: "succeeded",
      stderr: "",
    });

    // A request with no clear reply and no job is counted, since it might have been charged.
    const store = openSqliteStore(join(cwd, ".replicate-agent"));
    const calls = (await showRun(store, result.id)).steps.flatMap((step) => step.calls);
    await store.close();
    const lost = calls.filter(({ error }) => error?.code === "lost_start").length;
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
}

const digest = (text) => createHash("sha256").update(text).digest("hex");

it(`loses nothing and buys nothing twice over ${KILLS} kills under faults`, {
  timeout: (REAL_TIME ? 600_000 : 60_000) + KILLS * 10_000,
}, async () => {
  let kills = 0;
  let runs = 0;
  const worker = async () => {
    while (kills < KILLS) {
      const landed = await trial(SEED * 1_000_000 + runs++, 3);
      kills += landed;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  console.log(`${kills} kills over ${runs} runs, each of which ended with its 6 predictions and whole files`);
});
