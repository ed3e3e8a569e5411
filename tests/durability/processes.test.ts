import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { BIN, cli, startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { CRITIC, gate, PAINTER, standInWith, WRITER } from "../support/world.js";

const sequence = (...steps) => JSON.stringify({ workflows: [{ name: "demo", steps }] });
const RUN = ["workflows", "run", "demo", "--input", '{"prompt": "tea"}', "--json"];

async function project(definitions, models = []) {
  const standIn = await standInWith({ models });
  const options = { cwd: tempDir({ "replicate-agent.yaml": definitions }), env: standIn.env };
  const resume = (id, ...flags) => cli(["runs", "resume", id, "--json", ...flags], options);
  return { standIn, options, resume, statuses: () => standIn.predictions.map(({ status }) => status) };
}

/** A project whose second step runs until `finish()`, with a process that is waiting on it. */
async function midRun(flags = [], fault = undefined) {
  const { opened, open: finish } = gate();
  const slow = textModel(CRITIC, { reply: () => opened.then(() => "late") });
  const context = await project(
    sequence({ agent: WRITER }, { agent: CRITIC, fallback: WRITER }, { agent: PAINTER }),
    [slow],
  );
  const { standIn, options } = context;
  if (fault) standIn.inject({ route: "create", skip: 1, accepted: true, ...fault });
  const running = startCli([...RUN, ...flags], options);
  const streams = () => standIn.requests.filter(({ route }) => route === "stream").length;
  await standIn.waitFor(
    () => running.events().length > 0 && (fault ? standIn.predictions.length : streams()) === 2,
  );
  return { ...context, running, finish, streams, id: running.events()[0].run };
}

describe("a real process", () => {
  it.each([
    ["while it waits", undefined],
    ["between a create and its reply", { hang: true }],
  ])("killed %s resumes with one prediction a step", async (_, fault) => {
    const { running, finish, resume, id, statuses, options } = await midRun([], fault);
    running.child.kill("SIGKILL");
    await running.done;
    expect(JSON.parse((await cli(["runs", "list", "--json"], options)).stdout)).toMatchObject([
      { id, status: "interrupted" },
    ]);
    finish();
    expect([(await resume(id)).code, statuses()]).toEqual([0, ["succeeded", "succeeded", "succeeded"]]);
  });

  it("killed mid-call reattaches with --resume-from too", async () => {
    const { running, finish, options, statuses } = await midRun(["--checkpoint-dir", "points"], {
      hang: true,
    });
    running.child.kill("SIGKILL");
    await running.done;
    finish();
    const { code } = await cli([...RUN, "--checkpoint-dir", "points", "--resume-from", "1"], options);
    expect([code, statuses().length]).toEqual([0, 3]);
  });

  it("cancels on Ctrl-C, with no fallback", async () => {
    const { running, statuses } = await midRun();
    running.child.kill("SIGINT");
    expect([(await running.done).code, statuses()]).toEqual([130, ["succeeded", "canceled"]]);
  });

  it("leaves its job on SIGTERM, and of two resumes one works and one refuses", async () => {
    const { running, finish, resume, id, statuses } = await midRun();
    running.child.kill("SIGTERM");
    expect([(await running.done).code, statuses()]).toEqual([3, ["succeeded", "processing"]]);
    const resumes = [resume(id), resume(id)];
    expect(await Promise.race(resumes)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("already running"),
    });
    finish();
    expect([(await Promise.all(resumes)).map(({ code }) => code).sort(), statuses().length]).toEqual([
      [0, 2],
      3,
    ]);
  });

  it("cancels its job at --timeout", async () => {
    const { options, statuses } = await project(sequence({ agent: WRITER }), [
      textModel(WRITER, { reply: () => gate().opened }),
    ]);
    expect([(await cli([...RUN, "--timeout", "0.2"], options)).code, statuses()]).toEqual([1, ["canceled"]]);
  });
});

it("makes 25 of 100 parallel calls at $0.04 under --budget 1, and the other 75 under --budget 4", async () => {
  const agents = Array.from({ length: 100 }, (_, n) => ({
    id: `n${n}`,
    model: PAINTER,
    estimated_cost: 0.04,
  }));
  const { standIn, options, resume } = await project(JSON.stringify({ name: "demo", agents, edges: [] }));
  const first = await cli([...RUN, "--budget", "1"], options);
  expect([first.code, standIn.predictions.length, first.events().at(-1).cost]).toEqual([
    3,
    25,
    { usd: 1, unpriced: 0 },
  ]);
  const second = await resume(first.events()[0].run, "--budget", "4");
  expect([second.code, standIn.predictions.length, second.events().at(-1).cost]).toEqual([
    0,
    100,
    { usd: 4, unpriced: 0 },
  ]);
});

it("makes one prediction with --cache in a second process that changed only the last step", async () => {
  const steps = (aspect_ratio) =>
    sequence({ agent: WRITER }, { agent: CRITIC }, { agent: PAINTER, with: { aspect_ratio } });
  const { standIn, options } = await project(steps("1:1"));
  await cli([...RUN, "--cache"], options);
  cpSync(tempDir({ "replicate-agent.yaml": steps("16:9") }), options.cwd, { recursive: true });
  await cli([...RUN, "--cache"], options);
  expect(standIn.predictions.slice(3)).toMatchObject([{ model: PAINTER, input: { aspect_ratio: "16:9" } }]);
});

describe.skipIf(process.platform === "win32")("a state folder that cannot be written", () => {
  /** No file may grow past `kilobytes`, which to the process is a full disk. */
  async function onSmallDisk(kilobytes, { cwd, env }) {
    const child = spawn(
      "bash",
      ["-c", `ulimit -f ${kilobytes}; exec "$@"`, "-", process.execPath, BIN, ...RUN],
      { cwd, env: { PATH: process.env.PATH, ...env } },
    );
    let stdout = "";
    child.stdout.on("data", (text) => {
      stdout += text;
    });
    const [code] = await once(child, "close");
    return { code, last: JSON.parse(stdout.trim().split("\n").at(-1)) };
  }

  it("stops a long run before a create that it could not record", async () => {
    const { standIn, options, resume } = await project(sequence(...Array(20).fill({ agent: WRITER })));
    const { code, last } = await onSmallDisk(300, options);
    expect([code, last.error.code]).toEqual([3, "store_unwritable"]);
    expect(standIn.predictions.length).toBeLessThan(20);
    expect([(await resume(last.id)).code, standIn.predictions.length]).toEqual([0, 20]);
  });

  it("keeps a job whose file does not fit", async () => {
    const big = imageModel(PAINTER, { run: (_, { file }) => file("big.mp4", { size: 3_000_000 }) });
    const { standIn, options, resume } = await project(sequence({ agent: PAINTER, retries: 1 }), [big]);
    const { code, last } = await onSmallDisk(1000, options);
    expect([code, readdirSync(join(options.cwd, ".replicate-agent/files", last.id))]).toEqual([3, []]);
    expect([(await resume(last.id)).code, standIn.predictions.length]).toEqual([0, 1]);
  });

  it.each(["new", "used"])("refuses to start in a %s read-only one", async (age) => {
    const { standIn, options } = await project(sequence({ agent: WRITER }));
    if (age === "used") await cli(RUN, options);
    const before = standIn.predictions.length;
    const paths = ["", ...readdirSync(options.cwd, { recursive: true })].map((path) =>
      join(options.cwd, path),
    );
    for (const path of paths) chmodSync(path, 0o555);
    // Permissions do not bind root, so there the CLI gives its rights up as it starts.
    const asNobody =
      process.getuid() === 0
        ? { NODE_OPTIONS: '--import="data:text/javascript,process.seteuid(65534)"' }
        : {};
    const { code, stderr } = await cli(RUN, { ...options, env: { ...options.env, ...asNobody } });
    for (const path of paths) chmodSync(path, 0o755);
    expect([code, stderr, standIn.predictions.length]).toEqual([
      2,
      expect.stringContaining("folder is writable"),
      before,
    ]);
  });
});
