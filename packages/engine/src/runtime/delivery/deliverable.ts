import { hash } from "node:crypto";
import { extname } from "node:path";
import { type FileValue, fileDetails, filesIn } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import mime from "mime";
import { labelsAt } from "../../journal/cells.js";
import type { History } from "../../journal/history.js";
import { savedNameOf } from "../../journal/saved-names.js";
import { byPath } from "../../journal/step-path.js";
import { safePath } from "../../values/file-names.js";
import { withoutHashes } from "../../values/secrets.js";
import type { RunResults } from "./run-results.js";

/** A file that is to be in a folder of results. */
export interface Deliverable {
  /** Its path in that folder, without the extension. A number is added if the path is taken. */
  readonly stem: string;
  readonly extension: string;
  readonly content: FileValue | string;
  readonly sha256: string;
  readonly bytes: number;
  /** The path that `save_as` asked for, before it was made safe. */
  readonly asked?: string;
}

/** A text that is saved under a name with one of these extensions gets no other. */
const TEXT_EXTENSION = /^\.(txt|md|json|csv|srt|vtt|html)$/i;
const MAX_SUFFIX = 48;

export function deliverableOf(file: FileValue, stem: string): Deliverable {
  const { path, sha256 } = file;
  return { stem, extension: extname(path), content: file, sha256, bytes: fileDetails(file).bytes };
}

/** Gives the current results of the steps that have `save_as`, under those names, with `prefix` before each. */
export function savedResults(results: RunResults, prefix: string): Deliverable[] {
  return results.steps
    .flatMap(({ step, value }) => {
      const name = savedNameOf(results.history, step);
      return name === undefined ? [] : [{ step, name, value: results.masked(value) }];
    })
    .sort(byPath)
    .flatMap(({ step, name, value }) =>
      deliverablesNamed(name, value).map((each) => ({
        ...each,
        stem: prefix + (safePath(each.stem) || stemOf(step)),
        asked: prefix + each.stem + each.extension,
      })),
    );
}

/** A value with no file in it is saved as text, or as JSON. */
function deliverablesNamed(name: string, value: unknown): Deliverable[] {
  const written = extname(name);
  const bare = name.slice(0, name.length - written.length);
  const files = filesIn(value);
  if (files.length > 0) {
    return files.map((file, index) => {
      const number = files.length === 1 ? "" : `_${index + 1}`;
      const hasExtension =
        written !== "" &&
        (written.toLowerCase() === extname(file.path).toLowerCase() ||
          mime.getType(written) === file.mediaType);
      const named = deliverableOf(file, (hasExtension ? bare : name) + number);
      return hasExtension ? { ...named, extension: written } : named;
    });
  }
  if (value === null || value === undefined) return [];

  const content = withoutHashes(isText(value) ? value : `${JSON.stringify(value, null, 2)}\n`);
  const [stem, extension] = TEXT_EXTENSION.test(written)
    ? [bare, written]
    : [name, isText(value) ? ".txt" : ".json"];
  return [{ stem, extension, content, sha256: hash("sha256", content), bytes: Buffer.byteLength(content) }];
}

/** Turns a step's path into the usual name of its file: `scenes[2]/picture` gives `scenes_2_picture`. */
export function stemOf(step: string): string {
  return step.replaceAll(/[^\w-]+/g, "_");
}

/** Gives what follows the usual name of a file that was made in a cell of a matrix, such as `_flux-schnell_ink`. */
export function labelSuffix(history: History, step: string): string {
  const labels = labelsAt(history, step) ?? {};
  // A model is known by its name without its owner.
  const short = (label: string): string =>
    label.replace(/^[\w.-]+\//, "").replaceAll(/[^\p{L}\p{N}-]+/gu, "_");
  return [
    ...Object.values(labels)
      .map((label) => `_${short(label)}`)
      .join(""),
  ]
    .slice(0, MAX_SUFFIX)
    .join("");
}
