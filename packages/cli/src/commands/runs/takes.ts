import { isFile, listTakes, mainPartOf, type Take } from "@replicate-agent/engine";
import { excerptOfValue } from "../../output/format.js";
import { factsOf, indented, madeBy, withLabels } from "../../output/takes.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

const VALUE_LENGTH = 2000;

export async function takes({ output, project }: Invocation, id: string, step: string): Promise<ExitCode> {
  await project.backend.run(id);
  const listed = await listTakes(await project.backend.store(), id, step);
  output.result(listed, () => {
    if (listed.length === 0) output.print(`${step} has no takes yet.`);
    listed.forEach((take, at) => {
      if (take.step !== listed[at - 1]?.step)
        output.print(`${at > 0 ? "\n" : ""}${withLabels(take.step, take.labels)}`, output.colors.bold);
      const title = `  Take ${take.take}${take.current ? " (current)" : ""}: ${factsOf(take)}`;
      output.print(title, take.current ? output.colors.green : String);
      for (const line of indented(describeTake(take), 4)) output.print(line);
    });
  });
  return EXIT.succeeded;
}

function describeTake(take: Take): string[] {
  const { value, note, set = {} } = take;
  const text = [mainPartOf(value)].flat().every(isFile) ? "" : excerptOfValue(value, VALUE_LENGTH, 0);
  return [
    ...madeBy(take),
    ...(note ? [`Note: ${note}`] : []),
    ...Object.entries(set).map(([name, given]) => `Set: ${name}=${excerptOfValue(given, VALUE_LENGTH, 0)}`),
    ...(text ? [`Result: ${text}`] : []),
    ...(text.length > VALUE_LENGTH ? ["This is shortened. To see all of it, add --json."] : []),
  ];
}
