import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import type { FileValue, RunDetail, RunStore } from "@replicate-agent/engine";
import { filesIn, listTakes } from "@replicate-agent/engine";
import { Presenter } from "../files/presenter.js";
import { StoredFiles } from "../files/stored-files.js";
import type { ReportedRun } from "../types.js";
import { shownQuestion, shownRun } from "../views.js";
import { WaitingQuestions } from "../waiting-questions.js";

/** Gives runs as the API would, for a report to hold. */
export class RunData {
  readonly presenter: Presenter;
  private readonly questions: WaitingQuestions;

  constructor(private readonly store: RunStore) {
    const files = new StoredFiles(store);
    this.presenter = new Presenter(files, store.filesDir, "/api");
    this.questions = new WaitingQuestions(store, files);
  }

  /** @returns The data, and the files that it names with the run's results first. */
  async of(run: RunDetail): Promise<{ data: ReportedRun; files: FileValue[] }> {
    const approvals = [];
    if (run.approvals.length > 0)
      for await (const question of this.questions.all({ run: run.id }))
        approvals.push(shownQuestion(question, true));
    const hasOtherTakes = run.steps.some(({ take = 1, calls }) => take > 1 || calls.length > 1);
    const takes = hasOtherTakes ? await listTakes(this.store, run.id) : [];
    const data = { run: shownRun(run), approvals, takes };
    const files = new Map(filesIn([run.output, approvals, data]).map((file) => [file.sha256, file]));
    return { data: await this.presenter.present(data), files: [...files.values()] };
  }
}

export function urlOfPath(path: string): string {
  return path.replaceAll(sep, "/").split("/").map(encodeURIComponent).join("/");
}

/** Gives the address of a file for a page in `dir`, or nothing if the file has gone. */
export function linkFrom(dir: string, { path }: FileValue): string | undefined {
  return existsSync(path) ? urlOfPath(relative(dir, path)) : undefined;
}
