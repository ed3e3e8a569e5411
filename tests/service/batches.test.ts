import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pruneRuns } from "@replicate-agent/engine";
import { strFromU8, unzipSync } from "fflate";
import { expect, it } from "vitest";
import { PAINTER } from "../support/world.js";
import { project, served, until } from "./support.js";

const workflows = {
  restyle: [
    {
      id: "picture",
      agent: PAINTER,
      with: { prompt: "${{ sku }}", image: "${{ photo }}" },
      estimated_cost: 0.04,
    },
  ],
};

/** A request for a batch of these files, of which the first is the sheet. */
async function requestOf({ upload }, workflow, contents, more = {}) {
  const files = [];
  for (const [name, content] of Object.entries(contents))
    files.push({ name, url: (await upload(content, "upload")).url });
  return { workflow, name: "spring", files, sheet: files[0].name, ...more };
}

const stopped = ({ get }, id) =>
  until(async () => [await get(`/batches/${id}`)].find(({ status }) => status !== "running"));

it("forecasts a run without storing it", async () => {
  const { post, call, runtime, standIn } = await served();
  expect(await post("/runs/forecast", { workflow: "poster", input: { topic: "tea" } })).toMatchObject({
    usd: 0.05,
    unpriced: 0,
  });
  expect((await call("POST", "/runs/forecast", { workflow: "poster", input: {} })).status).toBe(422);
  expect([await runtime.store.list(), standIn.predictions]).toEqual([[], []]);
});

it("buys only the new and changed rows when a batch is uploaded again under its name", async () => {
  const api = await served({ workflows });
  const first = { "rows.csv": "sku,photo\na,a.png\nb,b.png", "a.png": "A", "b.png": "B" };
  const second = {
    ...first,
    "rows.csv": `${first["rows.csv"]}\nc,more/c.png`,
    "b.png": "B, retouched",
    "more/c.png": "C",
  };
  const ids = new Set();
  for (const files of [first, second]) {
    const request = await requestOf(
      api,
      "restyle",
      files,
      ids.size === 0 ? { key: "sku" } : { name: "Spring" },
    );
    expect(await api.post("/batches/forecast", request)).toMatchObject({
      usd: 0.08,
      due: 2,
      carriesOn: ids.size > 0,
    });
    const { id } = await api.post("/batches", request);
    expect(await stopped(api, id)).toMatchObject({ name: request.name, status: "succeeded" });
    ids.add(id);
  }
  expect([ids.size, api.prompts().sort()]).toEqual([1, ["a", "b", "b", "c"]]);
});

it("has only the rows of its latest sheet, and counts all of those in a trial's forecast", async () => {
  const api = await served();
  let id: string;
  for (const sheet of ["topic\ncup\nhat\nshoe", "topic\nblue hat\nshoe"]) {
    const request = await requestOf(api, "note", { "rows.csv": sheet });
    if (!id)
      expect(await api.post("/batches/forecast", { ...request, limit: 1 })).toMatchObject({
        due: 1,
        rows: 3,
      });
    ({ id } = await api.post("/batches", request));
    await stopped(api, id);
  }
  expect(await api.get(`/batches/${id}`)).toMatchObject({
    rows: 2,
    counts: { succeeded: 2 },
    cost: { usd: 0.04 },
  });
  const zip = unzipSync(
    new Uint8Array(await (await api.send("GET", `/batches/${id}/results`)).arrayBuffer()),
  );
  expect(
    strFromU8(zip["results.csv"])
      .match(/^[\w ]+(?=,succeeded)/gm)
      .sort(),
  ).toEqual(["blue hat", "shoe"]);
});

it("is pruned with its folder, but not while it has the only copies of paid files", async () => {
  const api = await served({ workflows });
  const request = await requestOf(api, "restyle", { "rows.csv": "sku,photo\na,a.png", "a.png": "A" });
  await stopped(api, (await api.post("/batches", request)).id);
  await api.post("/batches/forecast", { ...request, name: "never started" });
  const folders = () => readdirSync(join(api.stateDir, "files/batches")).length;
  await setTimeout(5);
  expect([await pruneRuns(api.runtime.store, { olderThan: 0 }), folders()]).toEqual([[], 1]);
  expect(await pruneRuns(api.runtime.store, { olderThan: 0, discardFiles: true })).toHaveLength(1);
  expect([await api.runtime.store.list(), folders()]).toEqual([[], 0]);
});

it("makes one batch of simultaneous requests, and cancels it", async () => {
  const api = await served();
  const request = await requestOf(api, "essay", { "rows.csv": "topic\na\nb" });
  const replies = await Promise.all([1, 2, 3].map(() => api.call("POST", "/batches", request)));
  expect(replies.map(({ status }) => status).sort()).toEqual([202, 409, 409]);
  const { id } = replies.find(({ status }) => status === 202).body;
  await api.slowJobs(2);
  await api.post(`/batches/${id}/cancel`);
  expect(await api.get(`/batches/${id}`)).toMatchObject({ counts: { canceled: 2 } });
  expect(api.prompts()).toHaveLength(4);
});

it("lets neither a name nor a cell reach a file of the server", async () => {
  const api = await served({ workflows, files: { "own.png": "the server's own" } });
  for (const name of ["../x.png", "/x.png", "a\\b.png", "C:x.png", "a//b.png", "ROWS.csv"]) {
    const request = await requestOf(api, "restyle", { "rows.csv": "sku,photo\na,x.png", [name]: "X" });
    expect((await api.call("POST", "/batches", request)).status, name).toBe(400);
  }
  for (const photo of [join(api.dir, "own.png"), "../../../../../own.png"]) {
    const request = await requestOf(api, "restyle", { "rows.csv": `sku,photo\na,${photo}` });
    expect((await api.call("POST", "/batches", request)).status, photo).toBe(422);
  }
  const request = {
    workflow: "restyle",
    name: "x",
    files: [{ name: "own.png", url: join(api.dir, "own.png") }],
  };
  expect((await api.call("POST", "/batches", request)).body.code).toBe("unknown_file");
  expect([api.standIn.uploads, api.standIn.predictions]).toEqual([[], []]);
  expect(readdirSync(api.dir).sort()).toEqual(["own.png", "replicate-agent.yaml", "state"]);
});

it.each(["SIGKILL", "SIGTERM"])(
  "saves the results of a batch's jobs after %s, and goes on when it is asked to",
  async (signal) => {
    const { studio, slowJobs, finish, prompts, standIn } = await project();
    const first = await studio();
    const { id } = await first.post(
      "/batches",
      await requestOf(first, "essay", { "rows.csv": "topic\na\nb" }),
    );
    await slowJobs(2);
    await first.kill(signal);

    const second = await studio();
    finish();
    const isSaved = async ({ run }) => {
      const { status, steps } = await second.get(`/runs/${run}`);
      return status !== "running" && steps[1].calls[0].status === "succeeded";
    };
    for (const row of (await second.get(`/batches/${id}/rows`)).rows) await until(() => isSaved(row));
    standIn.expire();
    expect(prompts()).toHaveLength(4);

    expect(await second.post(`/batches/${id}/resume`, { dryRun: true })).toMatchObject({ usd: 0.02 });
    await second.post(`/batches/${id}/resume`);
    expect(await stopped(second, id)).toMatchObject({ counts: { succeeded: 2 } });
    expect(prompts()).toHaveLength(6);
  },
);
