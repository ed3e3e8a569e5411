import { defaultToolRegistry } from "@replicate-agent/engine";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { isBuiltIn } from "../../project/definitions.js";

export async function list({ output, project }: Invocation): Promise<ExitCode> {
  await project.load();
  const tools = defaultToolRegistry
    .list()
    .sort((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)))
    .map(({ name, module, description, inputSchema, confirmationRequired, access }) => ({
      name,
      module,
      description,
      inputSchema,
      confirmationRequired,
      access,
    }));
  output.result(tools, () => {
    output.table(
      tools.map(({ name, inputSchema, confirmationRequired, description }) => [
        name,
        Object.keys(inputSchema.properties ?? {}).join(", "),
        confirmationRequired ? "yes" : "no",
        description,
      ]),
      ["NAME", "INPUTS", "CONFIRM", "DESCRIPTION"],
    );
  });
  return EXIT.succeeded;
}
