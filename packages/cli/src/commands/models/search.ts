import { commandLine } from "../../output/command-line.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { factsOf } from "./facts.js";

export async function search(
  { flags: { provider, limit }, output, project }: Invocation,
  ...words: string[]
): Promise<ExitCode> {
  await project.load();
  const { models, failures } = await (await project.runtime({})).searchModels(words.join(" "), {
    provider,
    limit,
  });
  for (const { provider, error } of failures) output.notice(`${provider} was not searched: ${error.message}`);
  output.result(models, () => {
    if (models.length === 0) return output.print("No model fits these words. Try fewer, or others.");
    for (const model of models) {
      const { properties = {}, required = [] } = model.inputSchema ?? {};
      const inputs = Object.keys(properties).map((name) =>
        required.includes(name) ? `${name} (required)` : name,
      );
      output.print(model.name, output.colors.bold);
      output.table([...factsOf(model), ...(inputs.length > 0 ? [["", "Inputs:", inputs.join(", ")]] : [])]);
      output.print(`${model.step.replaceAll(/^/gm, "  ")}\n`, output.colors.cyan);
    }
    output.print(`For all about one model's inputs: ${commandLine("models", "show", "NAME")}`);
  });
  return EXIT.succeeded;
}
