import type { RedoForecast } from "@replicate-agent/engine";
import { count, excerptOfValue, formatForecast } from "../../output/format.js";
import { indented, madeBy, withLabels } from "../../output/takes.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { resumeWith, withStoredRun } from "../../running/stored-run.js";

const MAX_LISTED = 20;
const ITEM_LENGTH = 300;

export function redo(invocation: Invocation, id: string, step: string): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const request = { step, set: flags.set, note: flags.note };
  const onForecast = (forecast: RedoForecast): void => printForecast(invocation, forecast);
  if (!flags.dryRun)
    return resumeWith(invocation, id, (runtime, options) =>
      runtime.redo(id, { ...options, ...request, onForecast }),
    );

  return withStoredRun(invocation, id, async (input, { offline }) => {
    const runtime = await project.runtime({ offline, store: await project.backend.store() });
    const forecast = await runtime.redo(id, { ...request, input, budget: flags.budget, dryRun: true });
    output.result(forecast, () => {
      printForecast(invocation, forecast);
      output.print("This was a dry run: nothing was bought or changed.");
    });
    if (forecast.overBudget) output.notice(forecast.overBudget);
    return EXIT.succeeded;
  });
}

export function use(invocation: Invocation, id: string, step: string): Promise<ExitCode> {
  const take = invocation.flags.take as number;
  return resumeWith(invocation, id, (runtime, options) => runtime.use(id, { ...options, step, take }));
}

function printForecast({ output, flags: { set = {}, note } }: Invocation, forecast: RedoForecast): void {
  const { steps, calls, carriesOn } = forecast;
  if (carriesOn)
    output.notice(
      "This redo was not finished, so it is carried on, and no further take is asked for. For another take, give another --note or --set.",
    );
  for (const { step, take, item, prompt, model, labels } of steps.slice(0, MAX_LISTED)) {
    output.print(
      `Redo ${withLabels(step, labels)}, take ${take}${model ? `, on ${model}` : ""}`,
      output.colors.bold,
    );
    const shownItem = item === undefined ? [] : [`Item: ${excerptOfValue(item, ITEM_LENGTH, 0)}`];
    for (const line of indented([...shownItem, ...madeBy({ prompt })])) output.print(line);
  }
  if (steps.length > MAX_LISTED) output.print(`and ${count(steps.length - MAX_LISTED, "more step")}`);
  // An input's value is not repeated, since it may be a secret.
  const names = Object.keys(set).join(", ");
  const changes = [
    ...(names ? [`Replaced for this take: ${names}`] : []),
    ...(note ? [`Note: ${note}`] : []),
  ];
  if (steps.length > 0) for (const line of indented(changes)) output.print(line);
  const total = calls.reduce((sum, { times }) => sum + times, 0);
  const listed =
    calls.length > 0 && calls.length <= MAX_LISTED ? `: ${calls.map(({ step }) => step).join(", ")}` : "";
  output.print(`Forecast: ${formatForecast(forecast)}`);
  output.print(`${count(total, "call")}${listed}\n`);
}
