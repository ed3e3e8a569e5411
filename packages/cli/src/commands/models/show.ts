import { inputRows } from "../../output/inputs.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { factsOf } from "./facts.js";

export async function show({ output, project }: Invocation, name: string): Promise<ExitCode> {
  await project.load();
  const model = await (await project.runtime({})).showModel(name);
  output.result(model, () => {
    output.print(model.name, output.colors.bold);
    output.table(factsOf(model));
    output.print("\nInputs", output.colors.bold);
    if (model.inputSchema?.properties) output.table(inputRows(model.inputSchema));
    else output.print("Its provider does not describe them, so they are sent unchecked.");
    output.print("\nA step to paste", output.colors.bold);
    output.print(model.step);
  });
  return EXIT.succeeded;
}
