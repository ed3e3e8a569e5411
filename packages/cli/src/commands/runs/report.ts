import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { studioOf } from "../../program/studio-of.js";
import { assertOutFolder } from "../../running/out-folder.js";

export async function report({ flags, host, output, project }: Invocation, id: string): Promise<ExitCode> {
  const { out = "." } = flags;
  await project.backend.run(id);
  assertOutFolder(out);
  const { pages, reports } = studioOf(host);
  const { isReport, runReport } = await reports();
  const path = resolve(join(out, `report-${id}.html`));
  if (existsSync(path) && !(await isReport(path)))
    throw usageError(`${path} is not a report, and would be overwritten. Move it, or choose another --out.`);
  const page = await runReport(pages, await project.backend.store(), id, resolve(out));
  await mkdir(out, { recursive: true });
  await writeFile(path, page);
  output.result({ report: path }, () => output.print(path));
  return EXIT.succeeded;
}
