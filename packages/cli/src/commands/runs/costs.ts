import { reportCosts } from "@replicate-agent/engine";
import { formatBasis, formatCost } from "../../output/format.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

export async function costs({ flags, output, project: { backend } }: Invocation): Promise<ExitCode> {
  const { by, workflow, label: labels } = flags;
  const report = await reportCosts(await backend.store(), { by, workflow, labels });
  output.result(report, () => {
    const { models, total, groups = models.map(({ model, ...cost }) => ({ name: model, ...cost })) } = report;
    const such = (workflow ?? labels) === undefined ? "" : " of such runs";
    if (groups.length === 0) return output.print(`No paid calls${such} are recorded in ${backend.dir}.`);
    const calls = groups.reduce((sum, group) => sum + group.calls, 0);
    output.table(
      [
        ...groups.map((row) => [row.name ?? "(none)", `${row.calls}`, formatCost(row)]),
        ["Total", `${calls}`, formatCost(total, false, formatBasis(report.costBasis))],
      ],
      [(by ?? "model").toUpperCase(), "CALLS", "COST"],
    );
  });
  return EXIT.succeeded;
}
