import type { StepOutline } from "./outline.js";
import type { JournalEntry, StepsRenamed } from "./records.js";
import { withoutIndexes } from "./step-path.js";

/** The fields of records that hold a list of step paths. */
const PATH_LISTS = ["steps", "outdates", "judges", "redo", "waiting", "passedOver"];

/** Gives a function that rewrites an earlier record as if its steps had always had their new ids. */
export function renamer(
  renames: StepsRenamed | undefined,
): <Entry extends JournalEntry>(entry: Entry) => Entry {
  const ids = new Map(renames?.ids);
  const formerIds = new Set(Array.from(ids.keys(), (path) => path.split("/").at(-1)));

  const renamePath = (path: string): string => {
    const staticParts = withoutIndexes(path).split("/");
    const parts = path.split("/").map((part, depth) => {
      const id = ids.get(staticParts.slice(0, depth + 1).join("/"));
      return id === undefined ? part : id + part.slice(staticParts[depth]?.length);
    });
    return parts.join("/");
  };

  const renameOutline = (steps: readonly StepOutline[], prefix: string): StepOutline[] => {
    const renameId = (id: string): string => ids.get(prefix + id) ?? id;
    return steps.map((step) => ({
      ...step,
      id: renameId(step.id),
      parents: step.parents.map(renameId),
      // A mapping that names a former id now reads another step, so it counts as edited although its text is the same.
      definition: step.reads?.some((id) => formerIds.has(id)) ? "outdated" : step.definition,
      steps: step.steps && renameOutline(step.steps, `${prefix}${step.id}/`),
    }));
  };

  const newFieldsOf = (entry: JournalEntry): [string, unknown][] => {
    if (entry.type === "run.outlined") return [["steps", renameOutline(entry.steps, "")]];
    const fields = PATH_LISTS.flatMap((name): [string, unknown][] => {
      const paths: unknown = Reflect.get(entry, name);
      return Array.isArray(paths) ? [[name, paths.map(renamePath)]] : [];
    });
    if ("step" in entry && renamePath(entry.step) !== entry.step)
      fields.push(["step", renamePath(entry.step)]);
    if ("error" in entry && entry.error?.step)
      fields.push(["error", { ...entry.error, step: renamePath(entry.error.step) }]);
    return fields;
  };

  // Copying a record loads its large values, so a record that needs no change is passed on as it is.
  return (entry) => {
    const fields = newFieldsOf(entry);
    return fields.length === 0 ? entry : { ...entry, ...Object.fromEntries(fields) };
  };
}
