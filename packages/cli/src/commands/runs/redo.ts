import type { RedoForecast, RunEvent } from "@replicate-agent/engine";
import { count, excerptOfValue, formatForecast } from "../../output/format.js";
import { indented, madeBy, withLabels } from "../../output/takes.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { resumeWith, withStoredRun } from "../../running/stored-run.js";
import { unansweredRedos } from "../../running/unanswered-redos.js";

const MAX_LISTED = 20;
const ITEM_LENGTH = 300;
const CARRIED_ON =
  "This redo was not finished, so it is carried on, and no further take is asked for. For another take, give another --note or --set.";

export function redo(invocation: Invocation, id: string, step: string): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const request = { step, set: flags.set, note: flags.note };
  const onForecast = (forecast: RedoForecast): void => printForecast(invocation, forecast);
  if (!flags.dryRun) {
    return resumeWith(invocation, id, async (runtime, options) => {
      const unanswered = unansweredRedos(runtime.store);
      if (await unanswered.has({ id, ...request })) {
        output.notice(CARRIED_ON);
        return runtime.resume(id, options);
      }
      const onEvent = (event: RunEvent): void => {
        // If this cannot be saved, neither can the run, which then says so.
        if (event.type === "run.started") unanswered.add({ id, ...request }).catch(() => {});
        options.onEvent?.(event);
      };
      return runtime.redo(id, { ...options, ...request, onEvent, onForecast });
    });
  }

  return withStoredRun(invocation, id, async (input, { offline }) => {
    const runtime = await project.runtime({ offline, store: await project.backend.store() });
    const forecast = await runtime.redo(id, {
      ...request,
      input,
      budget: flags.budget,
      maxCalls: flags.maxCalls,
      dryRun: true,
    });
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
  if (carriesOn) output.notice(CARRIED_ON);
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
