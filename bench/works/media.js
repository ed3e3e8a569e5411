import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { measures, number, spread } from "../harness/markdown.js";
import { withProject } from "../harness/project.js";
import { repeat } from "../harness/timing.js";

const CLIPS = 20;
const ROUNDS = { warmUps: 1, repeats: 7 };
const SAMPLE_MS = 20;
const WORKFLOWS = `
workflows:
  - name: film
    steps:
      - { tool: media.concat, input_map: { files: clips } }
  - name: talk
    steps:
      - { tool: media.split, with: { file: talk.mp3, max_seconds: 600 } }
      - { tool: media.concat, input_map: { files: "[part.file for part in output]" } }
`;

export const title = "Joining clips, and splitting and joining a recording";

export function report() {
  return withProject(
    { env: { PATH: process.env.PATH } },
    { "replicate-agent.yaml": WORKFLOWS },
    async (project) => [measures(...(await joinClips(project)), ...(await splitAndJoin(project)))],
  );
}

async function ffmpeg(cwd, line) {
  return promisify(execFile)("ffmpeg", ["-v", "error", "-y", ...line.split(" ")], { cwd });
}

async function joinClips({ dir, cli }) {
  const clips = Array.from({ length: CLIPS }, (_, n) => `clip-${n}.mp4`);
  for (const [n, clip] of clips.entries()) {
    const sources = `-f lavfi -i testsrc2=s=1280x720:r=24:d=5 -f lavfi -i sine=f=${200 + 20 * n}:r=48000:d=5`;
    await ffmpeg(dir, `${sources} -preset veryfast -pix_fmt yuv420p -ac 2 ${clip}`);
  }
  writeFileSync(join(dir, "list.txt"), clips.map((clip) => `file ${clip}\n`).join(""));

  let round = 0;
  const { warm } = await repeat(ROUNDS, async () => {
    const startedAt = performance.now();
    await ffmpeg(dir, "-f concat -i list.txt -c copy -movflags +faststart by-hand.mp4");
    const byHand = (performance.now() - startedAt) / 1000;
    const input = JSON.stringify({ clips });
    const { seconds } = await cli(
      "workflows",
      "run",
      "film",
      "--input",
      input,
      "--state-dir",
      `state-${round++}`,
    );
    const { seconds: idle } = await cli(
      "tools",
      "run",
      "text.split",
      "--input",
      '{"text": "a", "max_chars": 9}',
      "--state-dir",
      `state-${round++}`,
    );
    return { byHand, seconds, tool: seconds - idle };
  });
  const column = (figureOf) => spread(warm.map(figureOf));
  return [
    [
      `${CLIPS} clips of 5 s at 720p, with sound: seconds for \`ffmpeg -f concat -c copy\``,
      column(({ byHand }) => byHand),
    ],
    ["Seconds for the whole command, in a new state folder", column(({ seconds }) => seconds)],
    ["The same, less a command whose one tool does nothing", column(({ tool }) => tool)],
  ];
}

async function splitAndJoin({ dir, cli }) {
  const speech = "aevalsrc='0.3*sin(2*PI*300*t)*lt(mod(t,7),6)':d=600:s=44100";
  await ffmpeg(dir, `-f lavfi -i ${speech} -b:a 128k part.mp3`);
  await ffmpeg(dir, "-stream_loop 11 -i part.mp3 -c copy talk.mp3");

  let peak = 0;
  const sampling = setInterval(() => {
    peak = Math.max(peak, bytesBelow(process.pid));
  }, SAMPLE_MS);
  const { seconds } = await cli("workflows", "run", "talk", "--out", "out").finally(() =>
    clearInterval(sampling),
  );

  const lengthOf = async (name) => {
    const { stdout } = await ffmpeg(dir, `-i ${name} -f null -progress pipe:1 -`);
    return Number([...stdout.matchAll(/out_time_us=(\d+)/g)].at(-1)[1]) / 1e6;
  };
  const [before, after] = [
    await lengthOf("talk.mp3"),
    await lengthOf(join("out", readdirSync(join(dir, "out"))[0])),
  ];
  assert.ok(before > 7199);
  return [
    ["Two hours of MP3, 115 MB, split into ten-minute parts and joined: seconds", number(seconds)],
    ["By how many seconds the decoded length differs", number(Math.abs(after - before))],
    ["Peak MB of the command and its ffmpeg processes together", number(peak / 1e6)],
  ];
}

/** Adds up the resident memory of a process's descendants, on Linux. */
function bytesBelow(pid) {
  const read = (path) => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      return "";
    }
  };
  const children = read(`/proc/${pid}/task/${pid}/children`).split(" ").filter(Boolean);
  const bytesOf = (child) => 1024 * Number(/VmRSS:\s*(\d+)/.exec(read(`/proc/${child}/status`))?.[1] ?? 0);
  return children.reduce((total, child) => total + bytesOf(child) + bytesBelow(child), 0);
}
