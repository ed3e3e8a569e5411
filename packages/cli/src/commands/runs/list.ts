import { listRuns } from "@replicate-agent/engine";
import { formatCost, formatTime } from "../../output/format.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

export async function list({ output, project: { backend } }: Invocation): Promise<ExitCode> {
  const runs = await listRuns(await backend.store());
  output.result(runs, () => {
    if (runs.length === 0) return output.print(`There are no runs in ${backend.dir}.`);
    output.table(
      runs.map((run) => [
        run.id,
        run.workflow,
        run.status,
        formatTime(run.createdAt),
        formatCost(run.cost, run.offline),
      ]),
      ["ID", "WORKFLOW", "STATUS", "STARTED", "COST"],
    );
  });
  return EXIT.succeeded;
}
