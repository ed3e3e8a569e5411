import { defaultWorkflowRegistry } from "@replicate-agent/engine";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { HOW_TO_DEFINE } from "../../project/project.js";

export async function list({ output, project }: Invocation): Promise<ExitCode> {
  await project.load();
  const workflows = defaultWorkflowRegistry.list().map(({ name, description, shape, steps }) => ({
    name,
    description,
    shape,
    steps: steps.map(({ id }) => id),
  }));
  output.result(workflows, () => {
    if (workflows.length === 0) return output.print(`No workflows are defined. ${HOW_TO_DEFINE}`);
    output.table(
      workflows.map(({ name, shape, steps, description = "" }) => [
        name,
        shape,
        `${steps.length}`,
        description,
      ]),
      ["NAME", "SHAPE", "STEPS", "DESCRIPTION"],
    );
  });
  return EXIT.succeeded;
}
