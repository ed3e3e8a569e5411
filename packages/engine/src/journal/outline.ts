import type { Link } from "../workflow/graph.js";
import { withoutIndexes } from "./step-path.js";

/** A step of the workflow, with as much of it as is needed to draw it and to tell whether it has been edited. */
export interface StepOutline {
  readonly id: string;
  /** The user wrote no id, so an edit of other steps may change it. */
  readonly hasDefaultId?: boolean | undefined;
  /** `call`, `foreach` and so on. */
  readonly kind: string;
  /** The model, agent, tool or workflow that it calls, or else its kind. */
  readonly label: string;
  readonly parents: readonly string[];
  /** The ids of the steps that its mapping names, if it names any. */
  readonly reads?: readonly string[] | undefined;
  /** A digest of what it calls and of how its input is made. */
  readonly definition: string;
  /** In a matrix that chooses the step's agent, that digest with each agent, by name. `definition` then names no agent. */
  readonly agents?: Readonly<Record<string, string>> | undefined;
  /** A digest of the options of its kind, if it has any. */
  readonly parameters?: string | undefined;
  /** A digest of its conditions, if it has any. */
  readonly conditions?: string | undefined;
  /** The template that names its result, if it has one. */
  readonly saveAs?: string | undefined;
  /** The one digest that format 1 gave this same step, if the run was begun in that format. */
  readonly formerDigest?: string | undefined;
  readonly steps?: readonly StepOutline[] | undefined;
  /** The diagram's arrows between the steps inside it. */
  readonly links?: readonly Link[] | undefined;
}

/** Whether this part of a step differs between two outlines. A step that the earlier one lacks counts as edited. */
export function isEdited(
  earlier: StepOutline | undefined,
  later: StepOutline,
  part: "definition" | "parameters" | "conditions",
): boolean {
  if (!earlier) return true;
  if (part === "definition" && hasEditedAgent(earlier, later)) return true;
  return earlier.definition !== later.formerDigest && earlier[part] !== later[part];
}

/** An agent that has joined or left a matrix is no edit of the cells that have other agents. */
function hasEditedAgent({ agents: before = {} }: StepOutline, { agents = {} }: StepOutline): boolean {
  return Object.entries(agents).some(
    ([name, digest]) => Object.hasOwn(before, name) && before[name] !== digest,
  );
}

/** Gives every step at any depth by its static path, such as `scenes/picture`. */
export function byStaticPath(outline: readonly StepOutline[], prefix: string = ""): Map<string, StepOutline> {
  return new Map(
    outline.flatMap((step) => [
      [prefix + step.id, step],
      ...byStaticPath(step.steps ?? [], `${prefix}${step.id}/`),
    ]),
  );
}

/** Whether the declared step that made the call at `path` has been removed between two outlines, or its definition edited. */
export function isRemovedOrEdited(
  path: string,
  before: ReadonlyMap<string, StepOutline>,
  after: ReadonlyMap<string, StepOutline>,
): boolean {
  const [earlier, later] = [declaredCaller(before, path), declaredCaller(after, path)];
  return !later || (earlier !== undefined && isEdited(earlier, later, "definition"));
}

/**
 * Finds the declared step that made the call at `path`. The calls of a handler or of a tool-calling loop are in no
 * outline, so the search ends at the first step that holds no declared steps.
 */
function declaredCaller(steps: ReadonlyMap<string, StepOutline>, path: string): StepOutline | undefined {
  let staticPath = "";
  for (const id of withoutIndexes(path).split("/")) {
    const step = steps.get(staticPath + id);
    if (!step?.steps) return step;
    staticPath += `${id}/`;
  }
  return undefined;
}
