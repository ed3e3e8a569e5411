import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, test } from "vitest";
import { BIN } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { gate, modelWith } from "../support/world.js";
import { failsOnce, forever, NO_TOKEN, project, RUN, resumeId } from "./support.js";

const flakyCritic = () => ({ models: [textModel("acme/critic", { reply: failsOnce })] });

/** A run whose second step is waiting on its prediction. */
async function runInFlight(reply = forever) {
  const context = await project({ models: [textModel("acme/critic", { reply })] });
  const { standIn } = context;
  const running = context.start([...RUN, "--json"]);
  await standIn.waitFor(() => standIn.requests.some(({ path }) => path.includes(standIn.predictions[1]?.id)));
  await expect.poll(() => running.events().length).toBeGreaterThan(0);
  return { ...context, running, id: running.events()[0].run };
}

describe("runs resume", () => {
  test("the printed command works from any folder, and keeps --out and --concurrency", async () => {
    const { run, standIn, has, json } = await project(flakyCritic());
    const state = ["--state-dir", "it's here"];
    const { code, stdout, stderr } = await run([...RUN, "--out", "out", "--concurrency", "2", ...state]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^error: critic: .*out of ink.*\n$/);

    const command = /replicate-agent (runs resume .*)/.exec(stdout)[1];
    const options = { cwd: tempDir(), env: standIn.env };
    const resumed = await promisify(execFile)(
      "/bin/sh",
      ["-c", `"$0" "$1" ${command}`, process.execPath, BIN],
      options,
    );
    expect(resumed.stdout).toContain("writer  already done");
    expect(standIn.predictions).toHaveLength(4);
    expect(has("out/painter.png")).toBe(true);
    expect((await json(["runs", "show", resumeId(stdout), ...state])).settings.context.concurrency).toBe(2);
  });

  test("the state folder is beside the first workflows file", async () => {
    const yaml = "workflows: [{ name: w, steps: [{ agent: acme/critic }] }]";
    const { run, dir, json } = await project({ ...flakyCritic(), files: { "sub/w.yaml": yaml } });
    const file = ["--workflows-file", "sub/w.yaml"];
    expect((await run(["workflows", "run", "w", "--input", '"go"', ...file])).stdout).toContain(
      `--state-dir ${dir}/sub/.replicate-agent\n`,
    );
    expect(await json(["runs", "list", ...file])).toHaveLength(1);
  });

  test("a budget pauses the run, a new run mentions it, and flags override", async () => {
    const { run, standIn, has } = await project();
    const paused = await run([...RUN, "--budget", "0.03", "--out", "first"]);
    const id = resumeId(paused.stdout);
    expect(paused).toMatchObject({
      code: 3,
      stdout: expect.stringContaining(`runs resume ${id}\nAdd a higher --budget`),
    });
    expect((await run([...RUN, "--offline"])).stderr).toBe(
      `note: An earlier run of poster is paused. To continue it: replicate-agent runs resume ${id}\n`,
    );
    expect(await run(["runs", "resume", id, "--offline"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("was real"),
    });
    expect((await run(["runs", "resume", id, "--budget", "1", "--out", "second"])).code).toBe(0);
    expect([has("first"), has("second/painter.png"), standIn.predictions.length]).toEqual([false, true, 3]);
  });

  test("an offline run stays offline", async () => {
    const { run, standIn } = await project();
    const { stdout } = await run([...RUN, "--offline", "--budget", "0.01"]);
    expect((await run(["runs", "resume", resumeId(stdout), "--budget", "1"])).code).toBe(0);
    expect(standIn.requests).toEqual([]);
  });

  test("a timeout cancels the job and says how to wait longer", async () => {
    const { run, standIn } = await project({ models: [textModel("acme/writer", { reply: forever })] });
    const { code, stderr, events } = await run([...RUN, "--timeout", "0.2", "--json"]);
    expect([code, events().at(-1).status, standIn.predictions[0].status]).toEqual([1, "failed", "canceled"]);
    expect(stderr).toMatch(/runs resume \w+\n.*--timeout/);
  });

  test("secret inputs are passed again with --input", async () => {
    const { run } = await project({
      models: [modelWith("acme/locked", { key: { type: "string", format: "password" } }, failsOnce)],
    });
    const input = ["--input", '{"key": "hunter22"}'];
    const resume = [
      "runs",
      "resume",
      resumeId((await run(["agents", "run", "acme/locked", ...input])).stdout),
    ];
    expect(await run(resume)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--input, as {"key":"…"}'),
    });
    expect(await run([...resume, "--input", '{"kee": "other"}'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Secret inputs are not stored"),
    });
    expect((await run([...resume, ...input])).code).toBe(0);
  });
});

describe("stopping a run", () => {
  test("Ctrl-C cancels its jobs and exits 130", async () => {
    const { running, standIn, id } = await runInFlight();
    running.child.kill("SIGINT");
    const { code, stderr, events } = await running.done;
    expect([code, events().at(-1).status, standIn.predictions[1].status]).toEqual([
      130,
      "canceled",
      "canceled",
    ]);
    expect(resumeId(stderr)).toBe(id);
  });

  test("a second Ctrl-C exits without waiting", async () => {
    const { running, standIn, id } = await runInFlight();
    standIn.inject({ route: "cancel", hang: true, times: Infinity });
    running.child.kill("SIGINT");
    await standIn.waitFor(() => standIn.requests.some(({ route }) => route === "cancel"));
    // Two signals in the same instant count as one press.
    await setTimeout(300);
    running.child.kill("SIGINT");
    expect(await running.done).toMatchObject({
      code: 130,
      stderr: expect.stringContaining(`runs cancel ${id}`),
    });
  });

  test("Ctrl-C during the check exits 130 with nothing made", async () => {
    const { start, standIn, has } = await project();
    standIn.inject({ route: "model", hang: true, times: Infinity });
    const { child, done } = start(RUN);
    await standIn.waitFor(() => standIn.requests.length > 0);
    child.kill("SIGINT");
    expect([(await done).code, has(".replicate-agent")]).toEqual([130, false]);
  });

  test.each(["SIGTERM", "SIGHUP"] as const)("%s leaves the job for a resume and exits 3", async (signal) => {
    const held = gate();
    const { running, standIn, run, id } = await runInFlight(() => held.opened.then(() => "done"));
    running.child.kill(signal);
    expect((await running.done).code).toBe(3);
    held.open();
    expect((await run(["runs", "resume", id])).code).toBe(0);
    expect(standIn.predictions).toHaveLength(3);
  });

  test("a held run cannot be resumed, but can be canceled without its definitions", async () => {
    const { running, standIn, run, id, dir } = await runInFlight();
    expect(await run(["runs", "resume", id])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("already running"),
    });
    rmSync(join(dir, "replicate-agent.yaml"));
    expect(await run(["runs", "cancel", id])).toMatchObject({ code: 0, stdout: `Run ${id} is canceled.\n` });
    expect([(await running.done).code, standIn.predictions[1].status]).toEqual([130, "canceled"]);
  });
});

describe("looking at runs", () => {
  test("with no state folder, there is nothing and none is made", async () => {
    const { json, has } = await project();
    expect(await json(["runs", "list"], NO_TOKEN)).toEqual([]);
    expect(await json(["runs", "list", "--state-dir", "."])).toEqual([]);
    expect(await json(["runs", "costs"])).toEqual({ total: { usd: 0, unpriced: 0 }, models: [] });
    expect(await json(["runs", "prune"])).toEqual({ removed: [], kept: [], dryRun: false });
    expect([has(".replicate-agent"), has("runs.db")]).toEqual([false, false]);
  });

  test("list, show, costs and prune", async () => {
    const { run, json, standIn } = await project(flakyCritic());
    await run(RUN);
    await run([...RUN, "--new", "--out", "out"]);
    const runs = await json(["runs", "list"]);
    expect(runs).toMatchObject([{ workflow: "poster", status: "succeeded" }, { status: "failed" }]);
    const [good, bad] = runs.map(({ id }) => id);
    expect((await run(["runs", "list"])).stdout).toMatch(
      new RegExp(`^${good} +poster +succeeded .* \\$0\\.07$`, "m"),
    );

    const { stdout } = await run(["runs", "show", bad], NO_TOKEN);
    for (const part of [standIn.predictions[0].id, "critic: failed", "out of ink", `runs resume ${bad}`])
      expect(stdout).toContain(part);
    expect((await run(["runs", "costs"])).stdout).toMatch(/^acme\/writer +2 +\$0\.02$/m);
    expect((await run(["runs", "cancel", good])).stdout).toContain("had already succeeded");

    const prune = async (...flags: string[]) => (await json(["runs", "prune", ...flags])).removed;
    expect(await prune()).toEqual([]);
    expect(await prune("--older-than", "0", "--unfinished", "--dry-run")).toEqual([good, bad]);
    expect(await prune("--older-than", "0")).toEqual([good]);
    expect(await json(["runs", "list"])).toMatchObject([{ id: bad }]);
  });
});
