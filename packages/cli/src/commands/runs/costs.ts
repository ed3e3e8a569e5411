import { reportCosts } from "@replicate-agent/engine";
import { formatCost } from "../../output/format.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

export async function costs({ output, project: { backend } }: Invocation): Promise<ExitCode> {
  const report = await reportCosts(await backend.store());
  output.result(report, () => {
    const { models, total } = report;
    if (models.length === 0) return output.print(`No paid calls are recorded in ${backend.dir}.`);
    const calls = models.reduce((sum, model) => sum + model.calls, 0);
    output.table(
      [...models, { model: "Total", calls, ...total }].map((row) => [
        row.model,
        `${row.calls}`,
        formatCost(row),
      ]),
      ["MODEL", "CALLS", "COST"],
    );
  });
  return EXIT.succeeded;
}
