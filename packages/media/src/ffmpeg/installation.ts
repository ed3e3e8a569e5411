import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ReplicateAgentError } from "@replicate-agent/core";
import { runProgram } from "./run-program.js";

export interface Installation {
  readonly ffmpeg: string;
  readonly ffprobe: string;
  /** A build from source control has no number, and counts as the newest. */
  readonly majorVersion: number;
  readonly configuration: string;
}

const HOW_TO_INSTALL =
  'Install it with "sudo apt install ffmpeg", "brew install ffmpeg" or "winget install ffmpeg", or set FFMPEG_PATH to where it is.';

/** Only a success is remembered, so that a server notices when ffmpeg has been installed. */
const found = new Map<string, Installation>();

/** Finds ffmpeg and ffprobe, and refuses a build that lacks one of these libraries. */
export async function requireFfmpeg(...libraries: string[]): Promise<Installation> {
  const { FFMPEG_PATH: given = "", PATH } = process.env;
  const key = `${given}\n${PATH}`;
  const installation = found.get(key) ?? (await examine(given));
  found.set(key, installation);

  const lacking = libraries.find((library) => !installation.configuration.includes(`--enable-${library}`));
  if (lacking === undefined) return installation;
  throw missing(
    `This step needs an ffmpeg that was built with ${lacking}. Install one, or name one in FFMPEG_PATH.`,
  );
}

async function examine(given: string): Promise<Installation> {
  const [ffmpeg, ffprobe] = programsAt(given);
  const [version] = await Promise.all([versionOf("ffmpeg", ffmpeg), versionOf("ffprobe", ffprobe)]);
  const majorVersion = Number(/ version n?(\d+)\./.exec(version)?.[1] ?? Infinity);
  return { ffmpeg, ffprobe, majorVersion, configuration: version };
}

/** `FFMPEG_PATH` names ffmpeg or its folder. */
function programsAt(given: string): [ffmpeg: string, ffprobe: string] {
  if (given === "") return ["ffmpeg", "ffprobe"];
  const path = resolve(given);
  const ffmpeg = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, "ffmpeg") : path;
  const beside = join(dirname(ffmpeg), process.platform === "win32" ? "ffprobe.exe" : "ffprobe");
  return [ffmpeg, existsSync(beside) ? beside : "ffprobe"];
}

async function versionOf(name: string, program: string): Promise<string> {
  const lines: string[] = [];
  const exit = await runProgram(program, ["-version"], { onLine: (line) => lines.push(line) }).catch(
    () => {},
  );
  if (exit?.code === 0) return lines.join("\n");
  const where = program === name ? "is not on the PATH" : `cannot be run at ${program}`;
  const part = name === "ffprobe" ? " It is a part of ffmpeg." : "";
  throw missing(`This step needs ${name}, which ${where}.${part} ${HOW_TO_INSTALL}`);
}

function missing(message: string): ReplicateAgentError {
  return new ReplicateAgentError(message, { code: "missing_program" });
}
