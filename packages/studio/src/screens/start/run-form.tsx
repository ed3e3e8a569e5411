import type { Forecast } from "@replicate-agent/server";
import { type ReactNode, useRef, useState } from "react";
import { newKey } from "../../data/api.js";
import { useApi } from "../../data/source.js";
import { useAction } from "../../data/use-action.js";
import { useForecast } from "../../data/use-forecast.js";
import { href, navigate } from "../../navigation/address.js";
import { amountIn, NumberField, Spend } from "../../ui/forecast.js";
import { FieldInput } from "./field-input.js";
import type { Entry, Field, Schema } from "./fields.js";
import { fieldsOf, inputOf } from "./fields.js";

type Entries = ReadonlyMap<Field["key"], Entry>;

/** What was last entered for each workflow, so that Back finds the form as it was left. */
const drafts = new Map<string, Entries>();

export function RunForm({ workflow, schema }: { workflow: string; schema: Schema }): ReactNode {
  const api = useApi();
  const [entries, setEntries] = useState<Entries>(drafts.get(workflow) ?? new Map());
  const [budget, setBudget] = useState("");
  const [uploads, setUploads] = useState(0);
  const fields = fieldsOf(schema);
  const { input, obstacle } =
    uploads > 0 ? { input: undefined, obstacle: "A file is being uploaded." } : inputOf(fields, entries);
  const body = { workflow, input, budget: amountIn(budget) };
  const forecasting = useForecast<Forecast>("/runs/forecast", obstacle ? undefined : body);

  // A request keeps its key, so pressing the button again after a reply that was lost starts no second run.
  const keys = useRef(new Map<string, string>());
  const starting = useAction(async () => {
    const key = keys.current.get(JSON.stringify(input)) ?? newKey();
    keys.current.set(JSON.stringify(input), key);
    const { id } = await api.post<{ id: string }>("/runs", body, key);
    navigate(href(`/runs/${id}`));
  });
  const enter = (key: Field["key"], entry: Entry): void => {
    drafts.set(workflow, new Map(drafts.get(workflow)).set(key, entry));
    setEntries(drafts.get(workflow) as Entries);
  };

  return (
    <div className="form">
      {fields.map((field) => (
        <FieldInput
          key={field.label}
          field={field}
          entry={entries.get(field.key) ?? ""}
          onChange={(entry) => enter(field.key, entry)}
          onUploading={(isUploading) => setUploads((count) => count + (isUploading ? 1 : -1))}
        />
      ))}
      <NumberField label="Budget, in dollars" hint="None" value={budget} onChange={setBudget} />
      <Spend
        forecasting={forecasting}
        action={starting}
        verb="Start the run"
        budget={body.budget}
        obstacle={obstacle}
      />
    </div>
  );
}
