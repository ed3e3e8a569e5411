import {
  ReplicateAgentError,
  type ResumeOptions,
  type RunResult,
  type Runtime,
  SecretRequiredError,
  showRun,
} from "@replicate-agent/engine";
import { usageError } from "../program/errors.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { readInput } from "../project/read-input.js";
import { offerNextStep } from "./advice.js";
import { askSecrets, canAsk } from "./ask-secrets.js";
import { driveRun, type RunSetup } from "./drive-run.js";
import { loadRunEnv } from "./run-env.js";
import { savedOptions, settingsOf } from "./saved-options.js";

/** Carries a stored run on, in the way that `startRun` says. */
export function resumeWith(
  invocation: Invocation,
  id: string,
  startRun: (runtime: Runtime, options: ResumeOptions) => Promise<RunResult>,
): Promise<ExitCode> {
  const { output, project } = invocation;
  return withStoredRun(invocation, id, async (input, setup) => {
    try {
      const code = await driveRun(
        invocation,
        (runtime, controls) => startRun(runtime, { ...controls, input }),
        setup,
      );
      if (code === EXIT.succeeded && (await project.backend.run(id)).batch !== undefined)
        output.notice(
          "This run is a row of a batch. The batch's next pass brings its --out up to date, at no cost for this row.",
        );
      return code;
    } catch (error) {
      if (!ReplicateAgentError.isInstance(error) || error.code !== "question_closed") throw error;
      output.error(error.message);
      offerNextStep(invocation, await showRun(await project.backend.store(), id));
      return EXIT.refused;
    }
  });
}

/** Loads a stored run's definitions and `.env`, and does `action`, again with the run's secret inputs if it needs them. */
export async function withStoredRun(
  invocation: Invocation,
  id: string,
  action: (input: unknown, setup: RunSetup) => Promise<ExitCode>,
): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const { offline } = await project.backend.run(id);
  const settings = await settingsOf(await project.backend.store(), id);
  const context = savedOptions(invocation, settings);
  await loadRunEnv(invocation, id);
  await project.load(context.workflowsFiles);

  const attempt = async (input: unknown): Promise<ExitCode> => {
    try {
      return await action(input, { context, offline: flags.offline ?? offline });
    } catch (error) {
      if (!(error instanceof SecretRequiredError)) throw error;
      if (input !== undefined || !canAsk()) throw secretsNeeded(error.inputs);
      const secrets = await askSecrets(output, error.inputs);
      return secrets ? attempt(secrets) : EXIT.canceled;
    }
  };
  return attempt(await readInput(flags.input));
}

function secretsNeeded(names: readonly string[]): Error {
  const example = JSON.stringify(Object.fromEntries(names.map((name) => [name, "…"])));
  return usageError(
    `Secret inputs are not stored. Pass them with --input, as ${example}. Use @file or - to keep them out of the shell's history.`,
  );
}
