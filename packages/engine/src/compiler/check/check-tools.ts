import type { ToolMetadata } from "@replicate-agent/core";
import { DefinitionError, isRecord, messageOf } from "@replicate-agent/core";
import { isExpected } from "../../values/errors.js";
import type { Target } from "../target.js";
import type { CheckContext } from "./context.js";
import { isPending } from "./samples.js";

/**
 * Has the tools that a target may call make their own checks.
 *
 * @param input A sample of the target's input, if it can be predicted.
 */
export function checkTools(target: Target, input: unknown, { findings, reach }: CheckContext): void {
  if (reach === "never") return;
  const schedule = ({ check }: ToolMetadata, known: object | undefined): void => {
    if (!check) return;
    findings.toolChecks.push(async () => {
      try {
        await check(known);
      } catch (cause) {
        const error = isExpected(cause)
          ? cause
          : new DefinitionError(messageOf(cause), { code: "tool_refused", cause });
        findings.problem(error, target.location, reach, []);
      }
    });
  };

  for (const tool of target.toolbox?.tools ?? []) schedule(tool, undefined);
  if (target.tool) schedule(target.tool, isRecord(input) ? withoutSamples(input) : undefined);
}

function withoutSamples(input: Readonly<Record<string, unknown>>): object {
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [name, isPending(value) ? undefined : value]),
  );
}
