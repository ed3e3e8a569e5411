import { readFileSync } from "node:fs";
import { falImageModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { KILLS, repeatTrials, runThroughKills } from "../support/crash.js";
import { seeded } from "../support/random.js";
import { tempDir } from "../support/temp.js";
import { falStandInWith, HISTORY_MODES, PAINTER } from "./support.js";

const KILLS_PER_MODE = Math.ceil(KILLS / 4);

/** Four paid steps: two pictures with identical input, a file passed on, and an upload. */
const DEFINITIONS = `
name: demo
agents:
  - { id: left, model: "fal:${PAINTER}", input_map: { prompt: topic } }
  - { id: right, model: "fal:${PAINTER}", input_map: { prompt: topic } }
  - { id: edit, model: "fal:${PAINTER}", with: { prompt: edit, image_url: "\${{ output }}" } }
  - { id: own, model: "fal:${PAINTER}", with: { prompt: own, image_url: photo.png } }
edges:
  - { from: left, to: edit }
`;

const FAULTS = [
  { route: "submit", accepted: true, drop: true },
  { route: "submit", accepted: true, status: 502 },
  { route: "submit", accepted: true, delayMs: 150 },
  { route: "submit", accepted: true, status: 504 },
  { route: "submit", status: 503 },
  { route: "status", status: 503 },
  { route: "result", status: 502 },
  { route: "result", cut: true },
  { route: "history", status: 500 },
  { route: "download", cut: true },
  { route: "upload", accepted: true, drop: true },
];

async function trial(from, seed, most) {
  const random = seeded(`${from} ${seed}`);
  const paint = (_, { file, partnerFile, id }) => ({
    images: [(id < "8" ? file : partnerFile)("out.png", id.repeat(20_000))],
  });
  const history = { from, delayMs: random.below(600) };
  const standIn = await falStandInWith({
    history,
    models: [falImageModel(PAINTER, { run: paint, queueMs: 60, durationMs: 100 })],
  });
  for (let n = 0; n < 4; n += 1) standIn.inject({ ...random.pick(FAULTS), skip: random.below(3) });
  const cwd = tempDir({ "demo.yaml": DEFINITIONS, "photo.png": "photo" });

  // The user resumes once every job is listed. They pay again only if such a resume sent nothing and is still in doubt,
  // so a job that the provider fails to find shows up as a fifth job.
  const onDoubt = async ({ wasAnswer, requests }) => {
    await standIn.waitFor(() =>
      standIn.jobs.every(({ completedAt }) => completedAt + history.delayMs < Date.now()),
    );
    return wasAnswer && !requests.some(({ route }) => route === "submit") ? ["--buy-again"] : [];
  };
  const env = { ...standIn.env, FAL_LIST_DELAY: "0.5" };
  const flags = ["--workflows-file", "demo.yaml"];
  const { result, kills } = await runThroughKills({
    seed,
    random,
    most,
    cwd,
    env,
    standIn,
    jobs: standIn.jobs,
    flags,
    onDoubt,
  });

  expect({ seed, jobs: standIn.jobs.length }).toEqual({ seed, jobs: 4 });
  const makerOf = ({ value }) => {
    const text = readFileSync(value.images[0].path, "utf8");
    return standIn.jobs.findIndex(({ id }) => text === id.repeat(20_000));
  };
  expect({ seed, makers: result.steps.map(makerOf).sort() }).toEqual({ seed, makers: [0, 1, 2, 3] });
  await standIn.close();
  return kills;
}

it.each(HISTORY_MODES)(
  `loses nothing and buys nothing twice over ${KILLS_PER_MODE} kills, with a history that lists a request from its %s`,
  { timeout: 60_000 + KILLS_PER_MODE * 10_000 },
  async (from) => {
    await repeatTrials(KILLS_PER_MODE, 2, (seed, most) => trial(from, seed, most));
  },
);
