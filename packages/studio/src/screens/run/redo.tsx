import type { RedoForecast, Run, Take } from "@replicate-agent/server";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useApi } from "../../data/source.js";
import type { Step } from "../../data/steps.js";
import { stepName } from "../../data/steps.js";
import { useAction } from "../../data/use-action.js";
import { useForecast } from "../../data/use-forecast.js";
import { promptIn } from "../../data/values.js";
import { amountIn, NumberField, Spend } from "../../ui/forecast.js";
import { plural } from "../../ui/format.js";
import { Section } from "../../ui/layout.js";

const MAX_NAMED = 6;

interface RedoProps {
  readonly run: Run;
  readonly step: Step;
  readonly takes: readonly Take[];
}

export function Redo(props: RedoProps): ReactNode {
  // The form is for one take. If anyone has made that take in the meantime, it is gone.
  const [openFor, setOpenFor] = useState<number>();
  const next = props.takes.length + 1;
  const isRunning = props.run.status === "running";
  if (openFor === next && !isRunning)
    return <RedoForm {...props} take={next} onDone={() => setOpenFor(undefined)} />;
  return (
    <p className="facts">
      <button type="button" className="primary" disabled={isRunning} onClick={() => setOpenFor(next)}>
        Redo…
      </button>
      {isRunning && <span role="status">The run is at work. You can redo a step once it has stopped.</span>}
    </p>
  );
}

function RedoForm({
  run,
  step,
  takes,
  take,
  onDone,
}: RedoProps & { take: number; onDone(): void }): ReactNode {
  const api = useApi();
  const last = takes.find(({ current }) => current) ?? takes.at(-1);
  const earlierPrompt = last ? withoutNote(last) : promptIn(step.calls.at(-1)?.input);
  const [prompt, setPrompt] = useState(earlierPrompt);
  const [note, setNote] = useState("");
  const [budget, setBudget] = useState("");

  // A new take starts from the workflow's own prompt, so one that was edited before has to be sent again.
  const isEdited = prompt !== earlierPrompt || last?.set?.prompt !== undefined;
  // Naming the take makes the request safe to repeat, from this page or another: a step that has it buys no other.
  const body = {
    step: step.id,
    take,
    set: isEdited ? { prompt } : undefined,
    note: note.trim() || undefined,
    budget: amountIn(budget),
  };
  const path = `/runs/${run.id}/redo`;
  const forecasting = useForecast<RedoForecast>(path, { ...body, dryRun: true });
  const redoing = useAction(() => api.post(path, body).then(onDone));
  const others =
    forecasting.forecast?.calls.map(({ step }) => step).filter((other) => other !== step.id) ?? [];

  const end = useRef<HTMLDivElement>(null);
  useEffect(() => void end.current?.scrollIntoView({ block: "center" }), []);

  return (
    <Section title={`Take ${take}`}>
      {prompt !== undefined && (
        <label className="field">
          <span>Prompt</span>
          <textarea rows={3} dir="auto" value={prompt} onChange={({ target }) => setPrompt(target.value)} />
        </label>
      )}
      <label className="field">
        <span>Note</span>
        <input
          placeholder="What should be different?"
          value={note}
          onChange={({ target }) => setNote(target.value)}
        />
      </label>
      {run.settings.budget !== undefined && (
        <NumberField
          label="The run's budget, in dollars"
          hint={`${run.settings.budget}`}
          value={budget}
          onChange={setBudget}
        />
      )}
      <Spend
        forecasting={forecasting}
        action={redoing}
        verb={`Buy take ${take}`}
        obstacle={forecasting.forecast?.overBudget}
      >
        {others.length > 0 && (
          <p className="quiet">
            This includes {others.slice(0, MAX_NAMED).map(stepName).join(", ")}
            {others.length > MAX_NAMED && ` and ${plural(others.length - MAX_NAMED, "other step")}`}.
          </p>
        )}
      </Spend>
      <div ref={end} />
    </Section>
  );
}

function withoutNote({ prompt, note }: Take): string | undefined {
  return note && prompt?.endsWith(`\n${note}`) ? prompt.slice(0, -note.length - 1) : prompt;
}
