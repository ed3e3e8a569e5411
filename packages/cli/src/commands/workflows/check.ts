import {
  type CheckReport,
  defaultWorkflowRegistry,
  type ErrorInfo,
  errorInfo,
  ProviderError,
} from "@replicate-agent/engine";
import { inputRows } from "../../output/inputs.js";
import type { Output } from "../../output/output.js";
import { exitCodeOf, usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { HOW_TO_DEFINE } from "../../project/project.js";
import { readInput } from "../../project/read-input.js";

type CheckResult = { readonly name: string } & (
  | ({ readonly ok: true } & CheckReport)
  | { readonly ok: false; readonly error: ErrorInfo }
);

export async function check({ flags, output, project }: Invocation, only?: string): Promise<ExitCode> {
  await (only === undefined ? project.load() : project.workflow(only));
  const names = only === undefined ? defaultWorkflowRegistry.names() : [only];
  if (names.length === 0) throw usageError(`No workflows are defined. ${HOW_TO_DEFINE}`);
  const input = await readInput(flags.input);
  const runtime = await project.runtime({ offline: flags.offline });

  const checkOne = async (name: string): Promise<CheckResult> => {
    try {
      return { name, ok: true, ...(await runtime.check(name, { input, budget: flags.budget })) };
    } catch (error) {
      // A missing token or an outage says nothing about the workflow.
      if (error instanceof ProviderError || exitCodeOf(error) !== EXIT.refused) throw error;
      return { name, ok: false, error: errorInfo(error) };
    }
  };
  const results = await Promise.all(names.map(checkOne));
  output.result(only === undefined ? results : results[0], () => {
    for (const result of results) print(output, result, flags.offline);
  });
  const errors = results.flatMap((result) => (result.ok ? [] : [result.error.message]));
  for (const message of errors) output.error(message);
  return errors.length === 0 ? EXIT.succeeded : EXIT.refused;
}

function print(output: Output, result: CheckResult, offline: boolean | undefined): void {
  if (!result.ok) {
    output.print(`✗ ${result.name}`, output.colors.red);
    return;
  }
  output.print(
    `✓ ${result.name}${offline ? " (offline: models and their inputs were not checked)" : ""}`,
    output.colors.green,
  );
  output.table(inputRows(result.inputSchema));
  for (const warning of result.warnings) output.notice(warning);
}
