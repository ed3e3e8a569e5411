import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { showRun } from "@replicate-agent/engine";
import { usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { isReport } from "../../report/page.js";
import { runPage } from "../../report/run-page.js";
import { assertOutFolder } from "../../running/out-folder.js";

export async function report({ flags, output, project }: Invocation, id: string): Promise<ExitCode> {
  const { out = "." } = flags;
  await project.backend.run(id);
  assertOutFolder(out);
  const path = resolve(join(out, `report-${id}.html`));
  if (existsSync(path) && !(await isReport(path)))
    throw usageError(`${path} is not a report, and would be overwritten. Move it, or choose another --out.`);
  const run = await showRun(await project.backend.store(), id);
  await mkdir(out, { recursive: true });
  await writeFile(path, runPage(run, resolve(out)));
  output.result({ report: path }, () => output.print(path));
  return EXIT.succeeded;
}
