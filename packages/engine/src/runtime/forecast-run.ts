import { acceptRunInput, assertNoMisspeltInput } from "../compiler/inputs/run-input.js";
import { resolvePlan } from "../compiler/resolve.js";
import { History } from "../journal/history.js";
import { fileOpener } from "../values/local-file.js";
import type { Cost } from "../values/money.js";
import { toUsd } from "../values/money.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { RowForecast } from "./batch/forecast.js";
import { callsDue, forecastOf, unpaidOf } from "./batch/forecast.js";
import { checkRun } from "./check-run.js";
import type { Services } from "./executor.js";
import { inspectStopped } from "./resume.js";
import { reachOf } from "./takes/reach.js";

/** What the check has found, and what the work that is left is expected to cost. */
export interface RunForecast extends Cost {
  /** There are lists of unknown length, or agents that choose their own calls, so it may cost more. */
  readonly openEnded: boolean;
  readonly warnings: readonly string[];
}

/** Checks a new run as starting it would, and forecasts it. It changes nothing. */
export async function forecastStart(
  services: Services,
  workflow: string,
  given: unknown,
  settings: RunSettings,
): Promise<RunForecast> {
  const draft = services.plans.get(workflow);
  const input = acceptRunInput(draft, given);
  const plan = await resolvePlan(services, draft);
  assertNoMisspeltInput(plan, given, input);
  const { warnings, openedFiles } = await checkRun(services, plan, { input, settings, cwd: process.cwd() });
  const fresh = { input, history: new History(), hasSucceeded: false, openFile: fileOpener(openedFiles) };
  return described(forecastOf(await callsDue({ services, plan }, fresh)), warnings);
}

/** Checks a stored run as a resume would, and forecasts what it has left to buy. It changes nothing. */
export async function forecastResume(
  services: Services,
  id: string,
  settings: RunSettings,
  input: unknown,
): Promise<RunForecast> {
  const stopped = await inspectStopped(services, id, settings, { input });
  const { calls } = await reachOf(stopped, [], true);
  return described(forecastOf(unpaidOf(calls, stopped.history)), stopped.checked.warnings);
}

function described({ nanos, unpriced, openEnded }: RowForecast, warnings: readonly string[]): RunForecast {
  return { usd: toUsd(nanos), unpriced, openEnded, warnings };
}
