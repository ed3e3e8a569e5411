import type { FileValue } from "@replicate-agent/core";
import { filesIn } from "@replicate-agent/core";
import { untilAborted } from "../values/abort.js";
import { type RunScope, withGrant } from "./scopes.js";
import { Workspace } from "./workspace.js";

// A file that a pure tool made can be made again for free, so the journal keeps the input that it was made from.

/** The calls that are being repeated, by their records, so that the lost parts of one result share a call. */
const repeats = new WeakMap<RunScope, Map<object, Promise<FileValue[]>>>();

export function noteMadeFiles({ journal }: RunScope, tool: string, input: unknown, value: unknown): void {
  const given = new Set(filesIn(input).map(({ sha256 }) => sha256));
  const files = filesIn(value).map(({ sha256 }) => (given.has(sha256) ? null : sha256));
  if (files.some(Boolean))
    journal.append({ type: "files.made", tool, input: journal.encodeInput(input), files });
}

/**
 * Makes a lost file again, if a pure tool made it. The new file's bytes may differ, as after an upgrade of a program
 * that the tool uses. It then stands in for the lost one, so the steps that read that keep their results.
 *
 * @param usable Restores the files of the tool's own input.
 */
export async function makeAgain(
  run: RunScope,
  { sha256 }: FileValue,
  usable: (input: unknown) => Promise<unknown>,
): Promise<FileValue | undefined> {
  const made = run.journal.history.madeFiles.get(sha256);
  const tool = made && run.runtime.tools.get(made.tool);
  if (!made || !tool?.pure) return undefined;

  const repeat = async (): Promise<FileValue[]> => {
    const input = await usable(run.journal.decode(made.input));
    const { interrupted } = run.cancellation;
    const owner = { label: `tool "${tool.name}"`, origin: tool.origin };
    const workspace = new Workspace(withGrant({ run, grants: [] }, owner, tool.access), input);
    try {
      const result = tool.handler(
        input,
        workspace.context(run.journal.history.producerOf(sha256) ?? "", interrupted, {}),
      );
      return filesIn(
        await untilAborted(workspace.keep(result, `The value of tool "${tool.name}"`), interrupted),
      );
    } finally {
      await workspace.close();
    }
  };
  const ofRun = repeats.get(run) ?? new Map<object, Promise<FileValue[]>>();
  const repeated = ofRun.get(made) ?? repeat();
  repeats.set(run, ofRun.set(made, repeated));

  const files = await repeated;
  return files.length === made.files.length ? files[made.files.indexOf(sha256)] : undefined;
}
