import type { Forecast, Run } from "@replicate-agent/server";
import { type ReactNode, useState } from "react";
import { useApi } from "../../data/source.js";
import { useAction } from "../../data/use-action.js";
import { useForecast } from "../../data/use-forecast.js";
import { Dialog } from "../../ui/dialog.js";
import { amountIn, NumberField, Spend } from "../../ui/forecast.js";

interface Resolution {
  readonly words: string;
  readonly request: object;
}

export function ResumeDialog({ run, onClose }: { run: Run; onClose(): void }): ReactNode {
  const api = useApi();
  const [budget, setBudget] = useState("");
  const [maxCalls, setMaxCalls] = useState("");
  const resolutions = resolutionsOf(run);
  const [chosen, setChosen] = useState(0);
  const path = `/runs/${run.id}/resume`;
  const body = { budget: amountIn(budget), maxCalls: amountIn(maxCalls), ...resolutions[chosen]?.request };
  const forecasting = useForecast<Forecast>(path, { ...body, dryRun: true });
  const resuming = useAction(() => api.post(path, body).then(onClose));

  return (
    <Dialog title="Resume this run" onClose={onClose}>
      <p>Finished work is reused. You pay only for what failed, changed or never ran.</p>
      {resolutions.map(({ words }, index) => (
        <label key={words} className="choice">
          <input
            type="radio"
            name="resolution"
            checked={index === chosen}
            onChange={() => setChosen(index)}
          />{" "}
          {words}
        </label>
      ))}
      <NumberField
        label="The run's budget in all, in dollars"
        hint={`${run.settings.budget ?? "None"}`}
        value={budget}
        onChange={setBudget}
      />
      {run.settings.maxCalls !== undefined && (
        <NumberField
          label="The most paid calls in all"
          hint={`${run.settings.maxCalls}`}
          value={maxCalls}
          onChange={setMaxCalls}
        />
      )}
      <Spend forecasting={forecasting} action={resuming} verb="Resume" />
    </Dialog>
  );
}

/** Some pauses need a decision, because going on might pay a second time. */
function resolutionsOf({ error, steps }: Run): Resolution[] {
  if (error?.code !== "doubtful_job" && error?.code !== "damaged_file") return [];
  const jobs = steps.flatMap(({ id, calls }) =>
    calls.flatMap(({ doubts = [] }) => doubts.map((adopt) => ({ step: id, adopt }))),
  );
  return [
    { words: "Look again, and buy none of it a second time", request: {} },
    ...jobs.map((request) => ({ words: `Use the job ${request.adopt} for ${request.step}`, request })),
    { words: "Pay for that work again, on top of the forecast", request: { buyAgain: true } },
  ];
}
