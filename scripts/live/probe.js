import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { createFileValue, findLeaves, formatUsd } from "../../packages/engine/dist/index.js";

const POLL_MS = 500;

/** The prompt is long, and is not all ASCII, to show whether a list cuts or changes it. */
export const INPUT = {
  prompt: `A café's teapot, 茶, no. ${randomUUID()}. ${"It stands on a plain table in soft light. ".repeat(30)}`,
};

/** Starts one job, looks for it as recovery would if the reply had been lost, and gives a sentence for each finding. */
export async function* probe(provider, { model, quote }, waitSeconds) {
  const { signal } = new AbortController();
  const input = (await provider.prepare?.({ model, input: INPUT }, { signal })) ?? INPUT;
  const sentAt = (await provider.clock?.()) ?? Date.now();
  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  const handle = await provider.start({ model, input });
  yield `Job: ${handle.id}`;

  let stage = "queued";
  let endedAfter;
  const onStatus = (status) => {
    stage = status === "starting" ? "queued" : "running";
  };
  const ending = provider.wait(handle, { signal, onStatus }).finally(() => {
    [stage, endedAfter] = ["over", seconds()];
  });
  ending.catch(() => {});

  let listed;
  const matches = (shown, job) => {
    if (job?.id === handle.id) listed = { shown, stage, after: seconds() };
    return job?.id === handle.id;
  };
  const context = { signal, matches, claim: async () => true, isClaimed: async (id) => id !== handle.id };
  for (;;) {
    await provider
      .recover({ model, sentAt }, context)
      .catch((error) => error.code === "doubtful_job" || Promise.reject(error));
    if (listed || seconds() > endedAfter + waitSeconds) break;
    await setTimeout(POLL_MS);
  }

  const result = await ending;
  yield `It ended after ${endedAfter.toFixed(1)} s.`;
  yield listed
    ? `Listed: after ${listed.after.toFixed(1)} s, when the job was ${listed.stage}.`
    : `Listed: not within ${waitSeconds} s of its end.`;
  if (listed) yield `Input: ${compare(input, listed.shown)}`;
  if (result.status !== "succeeded") throw new Error(result.error.message);

  const files = await download(provider, model, result, signal);
  const links = findLeaves(result.output, (leaf) => typeof leaf === "string" && /^https?:\/\//.test(leaf));
  yield `Files: ${files.length}, of ${files.reduce((sum, bytes) => sum + bytes, 0)} bytes, from ${[...new Set(links.map((link) => new URL(link).host))].join(", ") || "no host"}.`;
  const units = result.usage?.units;
  if (quote?.perUnit !== undefined)
    yield units === undefined
      ? "Billed: it did not say."
      : `Billed: ${units} × ${quote.summary}, which is ${formatUsd(units * quote.perUnit)}.`;
}

function compare(sent, shown) {
  if (shown === undefined) return "not listed.";
  const changed = Object.keys(sent).filter((key) => !isDeepStrictEqual(sent[key], shown[key]));
  const added = Object.keys(shown).filter((key) => !(key in sent));
  const verdict =
    changed.length === 0 ? "listed whole." : `not listed whole, since it has another ${changed.join(", ")}.`;
  return added.length === 0 ? verdict : `${verdict} The list adds ${added.join(", ")}.`;
}

/** Fetches the job's files, keeps none, and gives their sizes. */
async function download(provider, model, result, signal) {
  const sizes = [];
  const saveFile = async (content, { mediaType = "" }) => {
    let bytes = 0;
    for await (const piece of content instanceof Uint8Array ? [content] : content) bytes += piece.length;
    sizes.push(bytes);
    return createFileValue({ path: "", mediaType, sha256: "" }, { bytes });
  };
  await provider.collect(result, { signal, saveFile, model, outputType: "image" });
  return sizes;
}
