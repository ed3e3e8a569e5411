import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import {
  byContent,
  type Fixture,
  filesUnder,
  fixturePath,
  manifestOf,
  pictureHash,
  sha256,
} from "./support.js";

/** A relocated copy of a fixture. */
export interface Opened {
  /** The project's folder. */
  dir: string;
  /** Runs today's CLI there, with `--json`. */
  cli(...args: string[]): Promise<{ code: number; stdout: string; stderr: string; events(): unknown[] }>;
  /** What `restoreAccount()` gave. */
  bought(): object[];
}

export const PHOTO = pictureHash("photo");

/** The call that ends most of the workflows, on the version that the stored runs began with. */
export const framing = (answer: string) => ({
  model: "editor:1",
  prompt: "frame",
  image: pictureHash(answer),
});

export const input = (value: object) => ["--input", JSON.stringify(value)];

/** Runs a command that must succeed, and gives its last event, with files as the hashes of their bytes. */
export async function succeed({ cli }: Opened, ...args: string[]) {
  const { code, stdout, stderr, events } = await cli(...args);
  expect(code, stdout + stderr).toBe(0);
  return byContent(events().at(-1), readFileSync);
}

/** What a user relies on in `runs show`. Digests and settings are left out, since a build may change them. */
export function essentials({ id, workflow, status, createdAt, cost, input, output, approvals, steps }) {
  return {
    ...{ id, workflow, status, createdAt, cost, input, output },
    approvals: approvals.map(({ step, message, choices }) => ({ step, message, choices })),
    steps: steps.map(({ id, status, value, error, calls }) => ({
      ...{ id, status, value, error: error?.code },
      calls: calls.map(({ model, status, input, job, usd, value }) => ({
        model,
        status,
        input,
        job,
        usd,
        value,
      })),
    })),
  };
}

/** What one call of each model reserves in the fixtures' definitions. */
const ESTIMATES = { "acme/writer": 0.01, "acme/analyst": 0.02, "acme/painter": 0.04, "acme/editor": 0.08 };

const openCalls = ({ steps }) =>
  steps.flatMap(({ calls }) => calls).filter(({ status }) => status === "open");

/** The release left calls in flight out of a cost. They now count for what they reserved. */
function plusReserved(cost, calls) {
  if (calls.length === 0) return cost;
  const usd = calls.reduce((sum, { model }) => sum + ESTIMATES[model.split(":")[0]], cost.usd);
  return { ...cost, usd: Number(usd.toFixed(9)), inFlight: calls.length };
}

/** A run as the release showed it, with today's way of costing its calls in flight. */
export function asShownToday(run) {
  const reserving = (call) =>
    call.status === "open" ? { ...call, usd: ESTIMATES[call.model.split(":")[0]] } : call;
  const steps = run.steps.map((step) => ({ ...step, calls: step.calls.map(reserving) }));
  return byContent(essentials({ ...run, steps, cost: plusReserved(run.cost, openCalls(run)) }));
}

/** Runs a second pass of a stored batch, checks what it keeps, and gives the rows of its results. */
export async function secondPass(fixture: Fixture, opened: Opened, out: string, ...args: string[]) {
  const [before, after] = [fixturePath(fixture, "project/out", out), join(opened.dir, "out", out)];
  const rowsIn = (dir: string) =>
    readFileSync(join(dir, "results.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => byContent(JSON.parse(line), (path) => readFileSync(join(dir, path))));
  await succeed(opened, "workflows", "batch", ...args, "--out", `out/${out}`);
  expect(rowsIn(after)).toMatchObject(rowsIn(before).map(({ run }) => ({ run, status: "succeeded" })));
  for (const name of filesUnder(before).filter((name) => name.startsWith("files")))
    expect(readFileSync(join(after, name)), name).toEqual(readFileSync(join(before, name)));
  return rowsIn(after);
}

/** The tests that hold for a state folder and for a cluster's shared folder alike. */
export function commonCases(fixture: Fixture, open: () => Promise<Opened>) {
  const { runs, list, costs, shown } = manifestOf(fixture);

  it("lists, shows and adds up its runs as the release did, with every file whole", async () => {
    const { cli, bought } = await open();
    const json = async (...args: string[]) => JSON.parse((await cli("runs", ...args)).stdout);
    const withOpenCalls = (run) => ({
      ...run,
      cost: plusReserved(run.cost, shown[run.id] ? openCalls(shown[run.id]) : []),
    });
    expect(await json("list")).toMatchObject(list.map(withOpenCalls));
    const inFlight = Object.values(shown).flatMap(openCalls);
    const today = await json("costs");
    expect(today.total).toEqual(plusReserved(costs.total, inFlight));
    for (const { model, calls, ...cost } of costs.models) {
      const own = inFlight.filter((call) => call.model === model);
      expect(today.models).toContainEqual({ model, calls: calls + own.length, ...plusReserved(cost, own) });
    }
    for (const [name, id] of Object.entries<string>(runs)) {
      const run = byContent(essentials(await json("show", id)), readFileSync);
      expect(run, name).toEqual(asShownToday(shown[id]));
    }
    expect(bought()).toEqual([]);
  });

  it("delivers a finished run's picture for free", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", runs.finished, "--out", "delivered");
    expect(opened.bought()).toEqual([]);
    expect(result.cost).toMatchObject({ usd: 0.13, unpriced: 0 });
    expect(sha256(readFileSync(join(opened.dir, "delivered/finish.png")))).toBe(pictureHash("old(frame)"));
  });

  it("takes a pick, and sends that picture to the only step left", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "approve", runs.pick, "--pick", "2");
    expect(opened.bought()).toEqual([framing("old(oil)")]);
    expect(result).toMatchObject({ output: { value: pictureHash("new(frame)") }, cost: { usd: 0.2 } });
  });

  it("keeps the calls that read a user's picture and a tool's file, and sends both again", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", runs.files);
    const stencil = sha256(readFileSync(fixturePath(fixture, "project/made/stencil.svg")));
    expect(opened.bought()).toEqual([{ model: "editor:1", prompt: "broken", image: PHOTO, mask: stencil }]);
    expect(result.steps.map(({ value }) => value)).toEqual([
      pictureHash("old(restyle)"),
      stencil,
      pictureHash("old(mask)"),
      pictureHash("new(broken)"),
    ]);
  });

  it("keeps the steps that read an input named token, which the release took for a secret", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", runs.token, ...input({ token: "ETH" }));
    expect(opened.bought()).toEqual([
      { model: "analyst", prompt: "broken old(ETH at old(price))", token: "ETH" },
    ]);
    expect(result.cost).toMatchObject({ usd: 0.05 });
  });

  it("answers a new run from the cache, with a repeated call and a local picture", async () => {
    const opened = await open();
    const given = input({ topic: "cups", photo: "photo.png" });
    const result = await succeed(opened, "workflows", "run", "restyle", ...given, "--cache");
    expect(opened.bought()).toEqual([]);
    expect(result.id).not.toBe(runs.cached);
    expect(result.steps.map(({ value }) => value)).toEqual([
      "old(cups)",
      "old(cups)",
      pictureHash("old(old(cups))"),
    ]);
  });

  it("buys only what a CSV batch's failed row lacks, and nothing on the pass after", async () => {
    const opened = await open();
    const pass = () =>
      secondPass(fixture, opened, "plain", "poster", "--input", "rows/plain.csv", "--key", "sku");
    const rows = await pass();
    expect(rows).toMatchObject([
      { sku: "001", output: pictureHash("old(frame)"), cost: { usd: 0.13 } },
      { sku: "002", output: pictureHash("new(frame)"), cost: { usd: 0.13 } },
    ]);
    expect(await pass()).toEqual(rows);
    expect(opened.bought()).toEqual([
      { model: "painter", prompt: "broken old(pots)" },
      framing("new(broken old(pots))"),
    ]);
  });
}
