import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { standInWith, WRITER } from "../support/world.js";
import { HAS_FFMPEG, makeClip } from "./support.js";

const RUN = ["workflows", "run", "demo", "--input", '{"prompt": "tea"}', "--json"];
const WAIT = { timeout: 30_000 };
const define = (...steps) => ({
  "replicate-agent.yaml": JSON.stringify({ workflows: [{ name: "demo", steps }] }),
});
const TRIM = { id: "cut", tool: "media.trim", with: { file: "a.mp4", start: 0.5 } };

/** A folder whose `ffmpeg` logs its commands, and reads its input no faster than it would be played. */
async function slowProject(steps, seconds: number) {
  const cwd = tempDir(define(...steps));
  await makeClip(join(cwd, "a.mp4"), { seconds, fps: 10 });
  mkdirSync(join(cwd, "bin"));
  const script = `#!/bin/sh\n[ "$1" = -version ] && exec ffmpeg -version\necho $$ >> ${cwd}/pids\nexec ffmpeg -re "$@"\n`;
  writeFileSync(join(cwd, "bin/ffmpeg"), script);
  chmodSync(join(cwd, "bin/ffmpeg"), 0o755);
  const pids = () =>
    existsSync(join(cwd, "pids")) ? readFileSync(join(cwd, "pids"), "utf8").trim().split("\n") : [];
  const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readStat(pid));
  return {
    options: { cwd, env: { FFMPEG_PATH: "bin" } },
    pids,
    running: () => pids().filter(isRunning),
    files: () => readdirSync(join(cwd, ".replicate-agent/files"), { recursive: true }),
  };
}

function readStat(pid: string) {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    return ") Z";
  }
}

it("says how to install ffmpeg before anything is spent, even for a step that may be skipped", async () => {
  const standIn = await standInWith();
  const steps = [
    { agent: WRITER },
    { tool: "media.concat", input_map: { files: "output.split()" }, condition: "len(output) > 3" },
  ];
  const cwd = tempDir(define(...steps));
  for (const [env, where] of [
    [{ PATH: cwd }, "is not on the PATH"],
    [{ FFMPEG_PATH: join(cwd, "none") }, `cannot be run at ${cwd}/none`],
  ]) {
    const { code, stderr } = await cli(RUN.slice(0, -1), { cwd, env: { ...standIn.env, ...env } });
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(`${where}.*apt install ffmpeg.*brew install ffmpeg`),
    ]);
  }
  expect(standIn.predictions).toEqual([]);
});

describe.skipIf(!HAS_FFMPEG || process.platform !== "linux")("ffmpeg", () => {
  it.each(["SIGINT", "SIGTERM", "SIGKILL"] as const)(
    "shows its progress, and ends with the command on %s",
    async (signal) => {
      const { options, running, files } = await slowProject([TRIM], 120);
      const { child, events, done } = startCli(RUN, options);
      await expect
        .poll(() => events().some(({ type, fraction }) => type === "step.progress" && fraction > 0), WAIT)
        .toBe(true);
      expect(running()).toHaveLength(1);

      child.kill(signal);
      const { code } = await done;
      await expect.poll(running, WAIT).toEqual([]);
      if (signal === "SIGKILL") {
        writeFileSync(join(options.cwd, "bin/ffmpeg"), '#!/bin/sh\nexec ffmpeg "$@"\n');
        expect((await cli(RUN, options)).code).toBe(0);
      } else expect(code).toBe(signal === "SIGINT" ? 130 : 3);
      expect(files().filter((name) => /tmp|\.part/.test(name))).toEqual([]);
    },
  );

  it("runs no more often at once than there are cores", async () => {
    const cores = availableParallelism();
    const each = {
      foreach: `range(${cores + 3})`,
      steps: [{ ...TRIM, with: { file: "a.mp4", start: "${{ (item + 1) / 100 }}" } }],
    };
    const { options, pids, running } = await slowProject([each], 2);
    const { done } = startCli(RUN, options);
    let most = 0;
    const watching = setInterval(() => {
      most = Math.max(most, running().length);
    }, 20);
    const { code } = await done.finally(() => clearInterval(watching));
    expect([code, pids().length]).toEqual([0, cores + 3]);
    expect(most).toBeLessThanOrEqual(cores);
  });

  it("is not run again by a resume, unless a file that it made is lost", async () => {
    const { options, pids } = await slowProject([TRIM, { id: "still", tool: "media.frame" }], 1);
    const { id, output, steps } = (await cli(RUN, options)).events().at(-1);
    const resume = async () => (await cli(["runs", "resume", id, "--json"], options)).events().at(-1);
    expect([(await resume()).output.value, pids().length]).toEqual([output.value, 2]);

    for (const { value } of steps) rmSync(value.path);
    expect([(await resume()).output.value, pids().length]).toEqual([output.value, 4]);
    expect(existsSync(output.value.path)).toBe(true);
  });
});
