import type { Journal } from "../../journal/journal.js";
import type { RunCreated } from "../../journal/records.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import type { RunSettings } from "../../workflow/running/options.js";
import type { RunResult } from "../../workflow/running/result.js";
import { execute } from "../execute.js";
import { openRun } from "../open-run.js";
import type { InnerControls } from "../types.js";
import type { BatchJournal } from "./batch-journal.js";
import { checkRow } from "./check-row.js";
import { inherit } from "./inherit.js";
import type { BatchPass, RowTask } from "./validate-rows.js";

/** Starts a row's run, or resumes it with the row's current cells. The error that it gives holds no secrets. */
export async function runRow(
  pass: BatchPass,
  batchJournal: BatchJournal,
  task: RowTask,
  settings: RunSettings,
  controls: InnerControls,
): Promise<Pick<RunResult, "status" | "error">> {
  const { services, plan, sheet } = pass;
  const { row } = task;
  const id = batchJournal.runOf(row);
  const status = (await services.store.get(id))?.status;
  const continues = task.continues && batchJournal.runOf({ identity: task.continues });

  const open = await openRun(services, {
    run: status
      ? id
      : { id, workflow: plan.workflow.name, offline: services.catalog.offline, batch: batchJournal.id },
    controls,
    check: (history, records) => checkRow(pass, row, { records, history, status, continues }, settings),
    async prepare(run, checked) {
      const { blanks, requests, inherited, renames } = checked;
      if (inherited.length > 0) await inherit(run, inherited);
      if (renames) run.journal.append(renames);
      const input = await run.files.keep(checked.input);
      recordInput(run.journal, {
        input: run.journal.encodeInput(input),
        cwd: run.cwd,
        inputDir: sheet.dir,
        ...(blanks.length > 0 && { blanks }),
      });
      for (const request of requests) run.journal.append(request);
      return input;
    },
  });

  const result = await execute(services, open, controls);
  return { status: result.status, error: result.error && open.run.journal.encodeError(result.error) };
}

/** Journals the row's input, unless the journal already ends on the same one. */
function recordInput(journal: Journal, today: Omit<RunCreated, "type">): void {
  const digest = ({ input, cwd, inputDir, blanks = [] }: typeof today): string =>
    hashOf([decode(input), cwd, inputDir, blanks]);
  const { created } = journal.history;
  if (!created) journal.append({ type: "run.created", ...today });
  else if (digest(created) !== digest(today)) journal.append({ type: "run.revised", ...today });
}
