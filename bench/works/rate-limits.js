import assert from "node:assert/strict";
import { parallel, workflow } from "../../packages/engine/dist/index.js";
import { clientOf } from "../harness/client.js";
import { stepIds } from "../harness/graphs.js";
import { measures, number } from "../harness/markdown.js";
import { takeSample } from "../harness/processes.js";
import { withStandIn } from "../harness/stand-in.js";
import { timed } from "../harness/timing.js";

const IN_FLIGHT = 500;
/** This is more than may be created in a minute, and each prediction is slow enough to keep polls going for a whole minute. */
const PREDICTIONS = 700;
const MODEL_MS = 30_000;
const MINUTE_MS = 60_000;
const LIMITS = { creates: 600, others: 3000 };
/** Replicate serves these from other hosts than its API. */
const UNLIMITED_ROUTES = ["stream", "download"];

export const title = "500 predictions in flight";

export async function sample(dir, baseUrl, token) {
  // The default everywhere but on loopback.
  const runtime = clientOf(dir, { baseUrl, token, rateLimits: true }, { concurrency: IN_FLIGHT });
  const steps = stepIds(PREDICTIONS).map((id, index) => ({
    id,
    agent: index % 2 === 0 ? "acme/streamed" : "acme/polled",
    with: { prompt: id },
  }));
  const { ms, result } = await timed(() =>
    runtime.run(workflow([parallel(steps, { errorPolicy: "fail_fast" })])),
  );
  assert.equal(result.status, "succeeded", result.error?.message);
  for (const { id } of steps) assert.equal(result.output.value[id], id);
  return { ms };
}

export function report({ name }) {
  const model = { durationMs: MODEL_MS, reply: ({ prompt }) => prompt };
  const modelsOf = ({ textModel }) => [
    textModel("acme/streamed", model),
    textModel("acme/polled", { ...model, streams: false }),
  ];
  return withStandIn(modelsOf, async ({ url, token, throttle, predictions, requests }) => {
    throttle({ creates: LIMITS.creates, perMs: MINUTE_MS });
    const { ms, peakMiB } = await takeSample(name, url, token);
    assert.equal(predictions.length, PREDICTIONS);
    const limited = requests.filter(({ route }) => !UNLIMITED_ROUTES.includes(route));
    const creates = busiestMinute(limited.filter(({ route }) => route === "create"));
    const others = busiestMinute(limited.filter(({ route }) => route !== "create"));
    const refused = requests.filter(({ status }) => status === 429).length;
    const inFlight = mostInFlight(predictions);
    return [
      `One run of ${PREDICTIONS} predictions of ${MODEL_MS / 1000} s, half of them streamed, with \`concurrency: ${IN_FLIGHT}\`. ` +
        `It took ${number(ms / 1000)} s and ${number(peakMiB)} MiB.`,
      measures(
        ["Most in flight", number(inFlight)],
        [`Creates in the busiest 60 s (Replicate allows ${number(LIMITS.creates)})`, number(creates)],
        [`Other requests in the busiest 60 s (Replicate allows ${number(LIMITS.others)})`, number(others)],
        ["Replies of 429", number(refused)],
      ),
    ];
  });
}

function busiestMinute(requests) {
  const inMinuteFrom = (start) => requests.filter(({ at }) => at >= start && at < start + MINUTE_MS).length;
  return Math.max(...requests.map(({ at }) => inMinuteFrom(at)));
}

function mostInFlight(predictions) {
  const inFlightAt = (time) =>
    predictions.filter(({ createdAt, completedAt }) => createdAt <= time && time < completedAt).length;
  return Math.max(...predictions.map(({ createdAt }) => inFlightAt(createdAt)));
}
