import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { loadRunEnv } from "../../running/run-env.js";

export async function cancel(invocation: Invocation, id: string): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const before = await project.backend.run(id);
  await loadRunEnv(invocation, id);
  // Definitions are needed only to cancel a job on a provider that they register, so only named files are loaded.
  await project.load(flags.workflowsFile ?? []);
  const runtime = await project.runtime({ offline: before.offline, store: await project.backend.store() });
  await runtime.cancel(id, {
    onEvent: (event) => {
      if (event.type === "notice") output.notice(event.message);
    },
  });
  const run = await project.backend.run(id);
  output.result(run, () =>
    output.print(
      run.status === "canceled" ? `Run ${id} is canceled.` : `Run ${id} had already ${run.status}.`,
    ),
  );
  return EXIT.succeeded;
}
