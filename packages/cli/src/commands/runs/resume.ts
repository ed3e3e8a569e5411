import {
  ReplicateAgentError,
  type ResumeOptions,
  type RunResult,
  type Runtime,
  SecretRequiredError,
  showRun,
} from "@replicate-agent/engine";
import { usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { readInput } from "../../project/read-input.js";
import { offerNextStep } from "../../running/advice.js";
import { askSecrets, canAsk } from "../../running/ask-secrets.js";
import { driveRun } from "../../running/drive-run.js";
import { loadRunEnv } from "../../running/run-env.js";
import { savedOptions } from "../../running/saved-options.js";

export function resume(invocation: Invocation, id: string): Promise<ExitCode> {
  const { adopt, buyAgain, step } = invocation.flags;
  return resumeWith(invocation, id, (runtime, options) =>
    runtime.resume(id, { ...options, adopt, buyAgain, step }),
  );
}

export function approve(invocation: Invocation, id: string): Promise<ExitCode> {
  const { step, question, pick } = invocation.flags;
  return resumeWith(invocation, id, (runtime, options) =>
    runtime.approve(id, { ...options, step, question, pick }),
  );
}

export function reject(invocation: Invocation, id: string): Promise<ExitCode> {
  const { step, question } = invocation.flags;
  return resumeWith(invocation, id, (runtime, options) => runtime.reject(id, { ...options, step, question }));
}

async function resumeWith(
  invocation: Invocation,
  id: string,
  startRun: (runtime: Runtime, options: ResumeOptions) => Promise<RunResult>,
): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const { offline } = await project.backend.run(id);
  const { settings } = await showRun(await project.backend.store(), id);
  const context = savedOptions(invocation, settings);
  await loadRunEnv(invocation, id);
  await project.load(context.workflowsFiles);

  const attempt = async (input: unknown): Promise<ExitCode> => {
    try {
      return await driveRun(invocation, (runtime, controls) => startRun(runtime, { ...controls, input }), {
        context,
        offline: flags.offline ?? offline,
      });
    } catch (error) {
      if (ReplicateAgentError.isInstance(error) && error.code === "question_closed") {
        output.error(error.message);
        offerNextStep(invocation, await showRun(await project.backend.store(), id));
        return EXIT.refused;
      }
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
