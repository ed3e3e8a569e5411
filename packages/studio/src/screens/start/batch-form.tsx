import type { BatchForecast } from "@replicate-agent/server";
import { type ReactNode, useState } from "react";
import { useApi } from "../../data/source.js";
import { useAction } from "../../data/use-action.js";
import { useForecast } from "../../data/use-forecast.js";
import { href, navigate } from "../../navigation/address.js";
import { amountIn, NumberField, Spend } from "../../ui/forecast.js";
import { count, plural } from "../../ui/format.js";
import { ErrorNotice } from "../../ui/states.js";
import type { Upload } from "./fields.js";
import type { Dropped } from "./file-drop.js";
import { FileDrop, FilePicker } from "./file-drop.js";
import { uploadAll } from "./upload.js";

const SHEET = /\.(csv|tsv|jsonl|ndjson|json|xlsx|xls|ods|numbers)$/i;
/** What a browser adds to the name of a sheet that is downloaded again, as in "products (2)". */
const DOWNLOAD_NUMBER = / \(\d+\)$/;
/** Hidden files, and those that file managers and open spreadsheets leave about. */
const LITTER = /(^|\/)(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

interface Chosen {
  readonly name: string;
  readonly uploads: readonly Upload[];
  /** The name of the file that has the rows. The empty text makes a row of each file. */
  readonly sheet: string;
}

export function BatchForm({
  workflow,
  columns,
}: {
  workflow: string;
  columns: readonly string[];
}): ReactNode {
  const api = useApi();
  const [chosen, setChosen] = useState<Chosen>();
  const [progress, setProgress] = useState("");
  const uploading = useAction(async (dropped: Promise<Dropped[]>) => {
    setChosen(undefined);
    const { folder, files } = withoutFolder((await dropped).filter(({ name }) => !LITTER.test(name)));
    if (files.length === 0) throw new Error("There are no files in that.");
    const uploads = await uploadAll(api, files, (done) =>
      setProgress(`${count(done)} of ${count(files.length)}`),
    );
    const sheet = files.find(({ name }) => SHEET.test(name) && !name.includes("/"))?.name ?? "";
    setChosen({
      uploads,
      sheet,
      name: sheet.replace(SHEET, "").replace(DOWNLOAD_NUMBER, "") || folder || "files",
    });
  });

  return (
    <div className="form">
      <FileDrop className="drop" onFiles={uploading.perform}>
        <p role="status">
          <b>
            {uploading.isBusy
              ? `Uploading ${progress}…`
              : chosen
                ? `${plural(chosen.uploads.length, "file")} uploaded`
                : "Drop a sheet or a folder"}
          </b>
        </p>
        <p className="quiet">
          A sheet is CSV, TSV, JSON Lines or XLSX
          {columns.length > 0 && `, with the columns ${columns.join(", ")}`}. Drop the files that its cells
          name with it. A folder without a sheet gives a row for each file, as <code>file</code> and{" "}
          <code>name</code>.
        </p>
        <div className="actions">
          <FilePicker picks="files" onFiles={uploading.perform}>
            Choose files
          </FilePicker>
          <FilePicker picks="folder" onFiles={uploading.perform}>
            Choose a folder
          </FilePicker>
        </div>
      </FileDrop>
      <ErrorNotice error={uploading.error} />
      {chosen && <BatchOptions workflow={workflow} chosen={chosen} onChange={setChosen} />}
    </div>
  );
}

function BatchOptions({
  workflow,
  chosen,
  onChange,
}: {
  workflow: string;
  chosen: Chosen;
  onChange(chosen: Chosen): void;
}): ReactNode {
  const api = useApi();
  const { name, uploads, sheet } = chosen;
  const [key, setKey] = useState("");
  const [encoding, setEncoding] = useState("");
  const [limit, setLimit] = useState("");
  const [budget, setBudget] = useState("");
  const body = {
    workflow,
    name: name.trim(),
    files: uploads.map(({ name, file }) => ({ name, url: file.url })),
    ...(sheet && { sheet, key: key.trim() || undefined, encoding: encoding.trim() || undefined }),
    limit: amountIn(limit),
    budget: amountIn(budget),
  };
  const forecasting = useForecast<BatchForecast>("/batches/forecast", body.name ? body : undefined);
  const starting = useAction(async () =>
    navigate(href(`/batches/${(await api.post<{ id: string }>("/batches", body)).id}`)),
  );
  const sheets = uploads.filter((upload) => SHEET.test(upload.name));
  const { rows = 0, due = 0, carriesOn } = forecasting.forecast ?? {};

  return (
    <>
      <label className="field">
        <span>Name</span>
        <small>
          The same name carries the same batch on, and pays only for the rows that are new, changed or failed.
        </small>
        <input
          value={name}
          maxLength={200}
          onChange={({ target }) => onChange({ ...chosen, name: target.value })}
        />
      </label>
      {sheets.length > 0 && uploads.length > 1 && (
        <label className="field">
          <span>Rows</span>
          <select value={sheet} onChange={({ target }) => onChange({ ...chosen, sheet: target.value })}>
            {sheets.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
            <option value="">One for each file</option>
          </select>
        </label>
      )}
      {sheet && (
        <div className="field-row">
          <label className="field">
            <span>Key column</span>
            <input placeholder="Such as sku" value={key} onChange={({ target }) => setKey(target.value)} />
          </label>
          <label className="field">
            <span>Encoding</span>
            <input
              placeholder="Unicode"
              value={encoding}
              onChange={({ target }) => setEncoding(target.value)}
            />
          </label>
        </div>
      )}
      <div className="field-row">
        <NumberField label="Rows to try first" hint="All" value={limit} onChange={setLimit} />
        <NumberField label="Budget, in dollars" hint="None" value={budget} onChange={setBudget} />
      </div>
      <Spend
        forecasting={forecasting}
        action={starting}
        verb="Start the batch"
        budget={body.budget}
        obstacle={body.name ? undefined : "Give the batch a name."}
      >
        <p className="quiet">
          This is for {count(due)} of {plural(rows, "row")}.{" "}
          {carriesOn ? `It carries on the batch "${body.name}".` : "It is a new batch, which reuses nothing."}
        </p>
      </Spend>
    </>
  );
}

/** If all the files are in one folder, their names are made relative to it, as a sheet in it would name them. */
function withoutFolder(files: readonly Dropped[]): { folder?: string; files: readonly Dropped[] } {
  const [folder = ""] = files[0]?.name.split("/") ?? [];
  if (!files.every(({ name }) => name.startsWith(`${folder}/`))) return { files };
  return { folder, files: files.map(({ name, file }) => ({ name: name.slice(folder.length + 1), file })) };
}
