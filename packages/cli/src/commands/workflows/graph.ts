import { toMermaid } from "@replicate-agent/engine";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

export async function graph({ output, project }: Invocation, name: string): Promise<ExitCode> {
  const mermaid = toMermaid(await project.workflow(name));
  output.result({ name, mermaid }, () => output.print(mermaid));
  return EXIT.succeeded;
}
