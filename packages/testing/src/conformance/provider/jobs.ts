import type { CallRequest, JobHandle, JobProvider, JobResult, LostStart } from "@replicate-agent/engine";
import { type CaseContext, callOf } from "./case-context.js";

export type JobCaseContext = CaseContext<JobProvider>;

export interface Started extends LostStart {
  readonly handle: JobHandle;
  /** The input as it was sent, after `prepare`. */
  readonly input: CallRequest["input"];
  /** The instance that started the job. */
  readonly provider: JobProvider;
}

/** Starts a job as the engine does, on a new instance. It is canceled when the case ends. */
export async function start(
  { subject, signal, defer }: JobCaseContext,
  changes?: Partial<CallRequest>,
): Promise<Started> {
  const provider = subject.provider();
  const call = callOf(subject, changes);
  const { model } = await provider.describe(call.model);
  const input = (await provider.prepare?.({ model, input: call.input }, { signal })) ?? call.input;
  const sentAt = Date.now();
  const handle = await provider.start({ model, input });
  defer(() => provider.cancel(handle));
  return { handle, model, input, sentAt, provider };
}

/** Waits as a resumed run does: on a new instance, with a handle that has been through the journal. */
export function waitOnNewInstance(
  { subject, signal }: JobCaseContext,
  handle: JobHandle,
): Promise<JobResult> {
  return subject.provider().wait(JSON.parse(JSON.stringify(handle)), { signal });
}

/** Gives a function that tells how many jobs the service has accepted since now. */
export async function jobCounter({ subject }: JobCaseContext): Promise<() => Promise<number>> {
  const count = async (): Promise<number> => Number(await subject.countJobs?.());
  const before = await count();
  return async () => (await count()) - before;
}
