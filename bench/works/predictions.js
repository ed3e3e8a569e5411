import assert from "node:assert/strict";
import { workflow } from "../../packages/engine/dist/index.js";
import { clientOf } from "../harness/client.js";
import { stepIds } from "../harness/graphs.js";
import { measures, spread } from "../harness/markdown.js";
import { takeSample } from "../harness/processes.js";
import { withStandIn } from "../harness/stand-in.js";
import { describeRounds, repeat, timed } from "../harness/timing.js";

const STEPS = 10;
const MODEL_MS = 300;
const ROUNDS = { warmUps: 1, repeats: 3 };
const MODES = [
  { label: "Streamed", streams: true },
  { label: "Polled", streams: false },
];

export const title = "A chain of ten 300 ms predictions, on disk";

export function sample(dir, baseUrl, token) {
  const runtime = clientOf(dir, { baseUrl, token });
  const chain = workflow(stepIds(STEPS).map((id) => ({ id, agent: "acme/writer" })));
  return repeat(ROUNDS, async () => {
    const { ms, result } = await timed(() => runtime.run(chain, "go"));
    assert.equal(result.output.text, `go${" on".repeat(STEPS)}`, result.error?.message);
    return ms / (STEPS * MODEL_MS);
  });
}

export async function report({ name }) {
  const rows = [];
  for (const { label, streams } of MODES) {
    const model = { streams, durationMs: MODEL_MS, reply: ({ prompt }) => `${prompt} on` };
    const { cold, warm } = await withStandIn(
      ({ textModel }) => [textModel("acme/writer", model)],
      async ({ url, token, predictions, requests }) => {
        const figures = await takeSample(name, url, token);
        assert.equal(predictions.length, STEPS * (ROUNDS.warmUps + ROUNDS.repeats));
        assert.equal(
          requests.some(({ route }) => route === "stream"),
          streams,
        );
        return figures;
      },
    );
    const figure = `${spread(warm)}, first run ${cold.toFixed(2)}`;
    rows.push([`${label}, time ÷ the models' own`, figure]);
  }
  return [describeRounds(ROUNDS), measures(...rows)];
}
