import { DefinitionError } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { describeValue } from "../values/text.js";
import { compileTemplate } from "../workflow/expressions.js";

// In a matrix, a step may name its agent with a template. The template reads only constants, so every agent is known
// when the workflow is planned, and is looked up and checked like any other.

export interface CellInPlanning {
  /** The value of each axis, with those of the matrices around it. */
  readonly values: Readonly<Record<string, unknown>>;
  /** Collects the axes that templates read. Cells that agree on these axes have the same plan. */
  readonly axesRead: Set<string>;
}

export function isAgentTemplate(agent: unknown): agent is string {
  return isText(agent) && agent.includes("${{");
}

/** Gives the name of the agent or model that the template stands for in this cell. */
export function agentNamedBy(source: string, cell: CellInPlanning | undefined): string {
  const template = compileTemplate(source);
  const references = template.parts.flatMap((part) => (isText(part) ? [] : part.references));
  if (!cell || references.some(([name]) => name !== "matrix"))
    throw new DefinitionError(
      `${source} cannot name an agent. Models are checked before the run, so a template here can read only the matrix that the step is in.`,
      { code: "invalid_option" },
    );

  for (const [, axis] of references)
    for (const read of axis === undefined ? Object.keys(cell.values) : [axis]) cell.axesRead.add(read);
  const name = template.render({ matrix: cell.values });
  if (isText(name)) return name;
  throw new DefinitionError(
    `${source} must give the name of an agent or a model, but is ${describeValue(name)}.`,
    {
      code: "type_mismatch",
    },
  );
}
