import {
  type CallDetail,
  formatUsd,
  type RunDetail,
  type StepDetail,
  showRun,
} from "@replicate-agent/engine";
import { formatCost, formatDuration, formatTime, formatValue } from "../../output/format.js";
import type { Output } from "../../output/output.js";
import type { Row } from "../../output/table.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { offerNextStep } from "../../running/advice.js";

export async function show(invocation: Invocation, id: string): Promise<ExitCode> {
  const { output, project } = invocation;
  await project.backend.run(id);
  const run = await showRun(await project.backend.store(), id);
  output.result(run, () => {
    output.table(fieldsOf(run));
    for (const step of run.steps) printStep(output, step);
    if (run.output !== undefined) {
      output.print("\nOutput", output.colors.bold);
      output.print(formatValue(run.output));
    }
    offerNextStep(invocation, run);
  });
  return EXIT.succeeded;
}

function fieldsOf({
  id,
  workflow,
  status,
  createdAt,
  input,
  cost,
  offline,
  settings,
  error,
}: RunDetail): Row[] {
  return [
    ["Run:", id],
    ["Workflow:", workflow],
    ["Status:", error ? `${status}: ${error.message}` : status],
    ["Started:", formatTime(createdAt)],
    ["Input:", formatValue(input, 0)],
    ["Cost:", formatCost(cost, offline)],
    ...(settings.budget === undefined ? [] : [["Budget:", formatUsd(settings.budget)]]),
  ];
}

function printStep(output: Output, step: StepDetail): void {
  const { id, status, calls, value, reason, error, route, reasoning, truncated } = step;
  output.print(`\n${id}: ${status}`, output.colors.bold);
  if (route) output.print(`Routed to ${route.agent}, ${route.reason}.`);
  output.table(calls.map(callRow));
  if (reasoning) output.print(`Reasoning: ${reasoning}\n`, output.colors.dim);
  if (truncated) output.print("The reply reached its token limit.", output.colors.yellow);
  const text = error?.message ?? reason ?? formatValue(value);
  if (text) output.print(text);
}

function callRow({ model, job = "", status, startedAt, endedAt, usd }: CallDetail): Row {
  if (endedAt === undefined)
    return ["", model, job, status, "", usd === null ? "unpriced" : `${formatUsd(usd)} reserved`];
  return [
    "",
    model,
    job,
    status,
    formatDuration(endedAt - startedAt),
    usd === null ? "unpriced" : formatUsd(usd),
  ];
}
