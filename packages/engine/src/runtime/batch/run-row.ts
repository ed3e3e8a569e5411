import { History } from "../../journal/history.js";
import type { RunSettings } from "../../journal/records.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import { execute, releasingOnError } from "../execute.js";
import { liveRun } from "../open-run.js";
import type { InnerControls, RunResult } from "../types.js";
import type { Ledger } from "./batch-journal.js";
import type { Row } from "./rows/sheet.js";
import { checkRow, type Pass } from "./validate-rows.js";

/** Starts a row's run, or resumes it with the row as it is today. The error holds no secrets. */
export async function runRow(
  pass: Pass,
  ledger: Ledger,
  row: Row,
  settings: RunSettings,
  controls: InnerControls,
): Promise<Pick<RunResult, "status" | "error">> {
  const { services, plan, sheet } = pass;
  const { store, catalog } = services;
  const id = ledger.runOf(row);
  const stored = await store.get(id);
  const hold = stored
    ? await store.hold(id)
    : await store.create({ id, workflow: plan.workflow.name, offline: catalog.offline, batch: ledger.id });
  const { run, execution } = await releasingOnError(hold, async () => {
    const history = new History(stored ? await store.records(id) : []);
    const { created } = history;
    const checked = await checkRow(pass, row, history, stored?.status === "succeeded");
    const { redraw, blanks } = checked;
    const cwd = process.cwd();
    const live = liveRun(services, { ...checked, id, hold, history, settings, cwd }, controls);
    const { journal } = live;
    const input = await live.files.keep(checked.input);
    const today = {
      type: "run.created",
      input: journal.storeInput(input),
      cwd,
      inputDir: sheet.dir,
      ...(blanks.length > 0 && { blanks }),
    } as const;
    if (!created) journal.append(today);
    else if (
      hashOf([decode(created.input), created.cwd, created.inputDir, created.blanks ?? []]) !==
      hashOf([decode(today.input), cwd, sheet.dir, blanks])
    )
      journal.append({ ...today, type: "run.revised" });
    if (redraw) journal.append(redraw);
    return {
      run: live,
      execution: { checked, input, checkpoints: undefined, resumed: created !== undefined },
    };
  });
  const { status, error } = await execute(services, run, hold, execution, controls);
  return { status, error: error && run.journal.storeError(error) };
}
