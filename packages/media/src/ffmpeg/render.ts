import { writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { type FileValue, InputError, ReplicateAgentError, type ToolContext } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { onCore } from "../cores.js";
import { fileAt } from "../files.js";
import { requireFfmpeg } from "./installation.js";
import type { Exit } from "./run-program.js";
import { runProgram } from "./run-program.js";

/** A result has no date, place or version in it, so the same input gives the same bytes. */
const PLAIN_OUTPUT = [
  "-map_metadata",
  "-1",
  "-map_chapters",
  "-1",
  "-fflags",
  "+bitexact",
  "-flags",
  "+bitexact",
];

/** ffmpeg goes on after such a frame, and would leave a hole in the result. */
const BROKEN_FRAMES = /Invalid NAL unit size/;

export interface ListEntry {
  /** An absolute path, or the name of one of the render's own files. */
  readonly path: string;
  readonly duration: number;
}

export interface Command {
  /** All the arguments but the name of the output. */
  readonly args: readonly string[];
  readonly output: string;
  /** The files to name if it fails. */
  readonly sources: readonly FileValue[];
  /** How many of the render's seconds it makes. Copying is so quick that it counts for none. */
  readonly seconds?: number;
}

/**
 * The ffmpeg commands of one call. They run in its scratch folder, so that filters name their files without any
 * quoting, and they report their progress together.
 */
export class Render {
  private done = 0;

  /** @param seconds How many seconds of media the commands make in all. */
  constructor(
    private readonly context: ToolContext,
    private readonly seconds: number,
  ) {}

  async run({ args, output, sources, seconds = 0 }: Command): Promise<void> {
    const { context } = this;
    const { ffmpeg } = await requireFfmpeg();
    let reached = 0;
    const onLine = (line: string): void => {
      const now = Number(/^out_time_us=(\d+)/.exec(line)?.[1]) / 1e6;
      if (!(now > reached)) return;
      this.done += Math.min(now, seconds) - Math.min(reached, seconds);
      reached = now;
      context.progress(this.done / this.seconds);
    };

    const all = ["-nostdin", "-y", "-v", "error", "-progress", "pipe:1", ...args, ...PLAIN_OUTPUT, output];
    const options = { cwd: context.tempDir, signal: context.signal, onLine };
    const exit = await onCore(context, () => runProgram(ffmpeg, all, options));
    // Some versions exit with 0 after a write has failed.
    if (exit.code !== 0 || exit.log.includes("No space left") || BROKEN_FRAMES.test(exit.log))
      throw failure(exit, sources);
  }

  /** Runs the command, and gives its output as a value. */
  async make(command: Command): Promise<FileValue> {
    await this.run(command);
    return fileAt(this.pathOf(command.output));
  }

  /** Writes a list of files that ffmpeg reads one after another, and gives its name. */
  async list(name: string, entries: readonly ListEntry[]): Promise<string> {
    const { tempDir } = this.context;
    const lines = entries.map(({ path, duration }) => {
      const quoted = relative(tempDir, resolve(tempDir, path)).replaceAll("'", "'\\''");
      return `file '${quoted}'\nduration ${duration.toFixed(6)}\n`;
    });
    await writeFile(this.pathOf(name), lines.join(""));
    return name;
  }

  pathOf(name: string): string {
    return join(this.context.tempDir, name);
  }
}

function failure({ code, log }: Exit, sources: readonly FileValue[]): Error {
  const names = listOf(
    sources.map(({ path }) => path),
    3,
  );
  if (BROKEN_FRAMES.test(log) || /Invalid data found|error while decoding|Decode error rate/i.test(log))
    return new InputError(
      `${sources.length > 1 ? "One of " : ""}${names} is damaged, and cannot be decoded.`,
      {
        code: "bad_media",
      },
    );

  const [first = ""] = log.trim().split("\n");
  const reason = log.includes("No space left")
    ? "the disk is full"
    : code === null
      ? "it was killed, perhaps for lack of memory"
      : first.replace(/^(\[[^\]]*\] )+/, "").replace(/\.$/, "");
  return new ReplicateAgentError(`ffmpeg could not process ${names}: ${reason}.`, { code: "tool_error" });
}
