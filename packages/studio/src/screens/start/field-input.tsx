import { type ReactNode, useId } from "react";
import { useApi } from "../../data/source.js";
import { useAction } from "../../data/use-action.js";
import { Thumbnail } from "../../ui/media.js";
import { ErrorNotice } from "../../ui/states.js";
import type { Entry, Field } from "./fields.js";
import type { Dropped } from "./file-drop.js";
import { FileDrop, FilePicker } from "./file-drop.js";
import { uploadAll } from "./upload.js";

const HINTS: Partial<Record<Field["kind"], string>> = {
  any: "Type here, or drop a file",
  file: "Drop a file, or paste its URL",
  files: "Drop files, or paste a URL on each line",
  lines: "One on each line",
  json: "JSON",
};

interface FieldProps {
  readonly field: Field;
  readonly entry: Entry;
  onChange(entry: Entry): void;
  /** Is told when an upload begins and when it ends. */
  onUploading(isUploading: boolean): void;
}

export function FieldInput({ field, entry, onChange, onUploading }: FieldProps): ReactNode {
  const { label, kind, isRequired, schema } = field;
  const api = useApi();
  const id = useId();
  const uploading = useAction(async (dropped: Promise<Dropped[]>) => {
    onUploading(true);
    await dropped
      .then((files) => uploadAll(api, files))
      .then(onChange)
      .finally(() => onUploading(false));
  });
  const control = typeof entry === "string" && (
    <Control id={id} field={field} text={entry} onChange={onChange} />
  );

  return (
    <div className="field">
      <span>
        <label htmlFor={id}>{label}</label> {!isRequired && <span className="quiet">optional</span>}
      </span>
      {schema.description && <small id={`${id}-about`}>{schema.description}</small>}
      {kind === "any" || kind === "file" || kind === "files" ? (
        <FileDrop className="file-field" onFiles={uploading.perform}>
          {control}
          {typeof entry !== "string" &&
            entry.map(({ name, file }) => (
              <figure key={name}>
                <Thumbnail file={file} name="" />
                <figcaption>{name}</figcaption>
              </figure>
            ))}
          {typeof entry === "string" ? (
            <FilePicker
              picks={kind === "file" ? "file" : "files"}
              label={`Choose a file for ${label}`}
              onFiles={uploading.perform}
            >
              {uploading.isBusy ? "Uploading…" : "Choose a file"}
            </FilePicker>
          ) : (
            <button
              type="button"
              id={id}
              aria-label={`Remove the file of ${label}`}
              onClick={() => onChange("")}
            >
              Remove
            </button>
          )}
        </FileDrop>
      ) : (
        control
      )}
      <ErrorNotice error={uploading.error} />
    </div>
  );
}

function Control({
  id,
  field: { kind, options, schema, isRequired },
  text,
  onChange,
}: {
  id: string;
  field: Field;
  text: string;
  onChange(text: string): void;
}): ReactNode {
  const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const placeholder = schema.default === undefined ? HINTS[kind] : `Default: ${shown(schema.default)}`;
  const common = {
    id,
    value: text,
    "aria-required": isRequired,
    "aria-describedby": schema.description && `${id}-about`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (kind === "option") {
    return (
      <select {...common}>
        <option value="">{placeholder}</option>
        {options.map((option, index) => (
          <option key={shown(option)} value={index}>
            {shown(option)}
          </option>
        ))}
      </select>
    );
  }
  if (kind === "number") return <input {...common} type="number" step="any" placeholder={placeholder} />;
  if (kind === "password") return <input {...common} type="password" autoComplete="off" />;
  return <textarea {...common} rows={kind === "file" ? 1 : 2} dir="auto" placeholder={placeholder} />;
}
