import {
  type CallDetail,
  didYouMean,
  formatLabels,
  formatUsd,
  type RunDetail,
  type StepDetail,
  showRun,
} from "@replicate-agent/engine";
import { printCells } from "../../output/cells.js";
import { excerptOfValue, formatDuration, formatTime, formatTotal } from "../../output/format.js";
import { ValuePrinter } from "../../output/long-values.js";
import type { Output } from "../../output/output.js";
import type { Row } from "../../output/table.js";
import { withLabels } from "../../output/takes.js";
import { usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { offerNextStep } from "../../running/advice.js";

const INPUT_LENGTH = 2000;

export async function show(invocation: Invocation, id: string): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  await project.backend.run(id);
  const run = await showRun(await project.backend.store(), id);
  const showCommand = (...more: string[]): string => project.backend.command("show", id, ...more);
  const isWhole = flags.full || flags.step !== undefined || undefined;
  const values = new ValuePrinter(output, showCommand, isWhole);

  if (flags.step !== undefined) {
    const step = stepAt(run, flags.step);
    output.result(step, () => printStep(output, values, step));
    return EXIT.succeeded;
  }
  output.result(run, () => {
    output.table(fieldsOf(run, flags.full));
    for (const step of run.steps) {
      output.print();
      printStep(output, values, step);
    }
    if (run.output !== undefined) {
      output.print("\nOutput", output.colors.bold);
      output.streams.out(values.linesOf(run.output) ?? "\n");
    }
    offerNextStep(invocation, run);
  });
  return EXIT.succeeded;
}

function stepAt({ id, steps }: RunDetail, path: string): StepDetail {
  const step = steps.find((each) => each.id === path);
  if (step) return step;
  const paths = steps.map((each) => each.id);
  throw usageError(`Run ${id} has no step "${path}".${didYouMean(path, paths)}`);
}

function fieldsOf(
  { id, workflow, status, labels, createdAt, input, cost, costBasis, offline, settings, error }: RunDetail,
  isFull: boolean | undefined,
): Row[] {
  return [
    ["Run:", id],
    ["Workflow:", workflow],
    ["Status:", error ? `${status}: ${error.message}` : status],
    ...(labels ? [["Labels:", formatLabels(labels)]] : []),
    ["Started:", formatTime(createdAt)],
    ["Input:", excerptOfValue(input, isFull ? Infinity : INPUT_LENGTH, 0)],
    ["Cost:", formatTotal({ cost, costBasis, offline })],
    ...(settings.budget === undefined ? [] : [["Budget:", formatUsd(settings.budget)]]),
    ...(settings.maxCalls === undefined ? [] : [["Max calls:", `${settings.maxCalls}`]]),
  ];
}

function printStep(output: Output, values: ValuePrinter, step: StepDetail): void {
  const { id, status, calls, value, reason, error, route, reasoning, truncated, labels, take = 1 } = step;
  output.print(`${withLabels(id, labels)}: ${status}${take > 1 ? `, take ${take}` : ""}`, output.colors.bold);
  if (route) output.print(`Routed to ${route.agent}, ${route.reason}.`);
  output.table(calls.map(callRow));
  printCells(output, step);
  if (reasoning)
    output.print(`Reasoning: ${[...(values.linesOf(reasoning, id) ?? [])].join("")}`, output.colors.dim);
  if (truncated) output.print("The reply reached its token limit.", output.colors.yellow);
  const text = error?.message ?? reason;
  if (text) output.print(text);
  else output.streams.out(values.linesOf(value, id) ?? []);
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
