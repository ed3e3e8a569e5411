import { questionId, type RunStore, withoutHashes } from "@replicate-agent/engine";
import type { Outcome } from "./outcome.js";

/** What is needed to resume a stopped run, besides its id. */
export interface ResumeRequirements {
  /** The run's input has secrets, which must be given again because the store has only their hashes. */
  readonly secrets?: boolean;
  /** The id of the question whose rejection failed the run. */
  readonly rejectedQuestion?: string | undefined;
}

export async function resumeRequirementsOf(
  store: RunStore,
  { id, status, error }: Outcome,
): Promise<ResumeRequirements> {
  if (status === "succeeded" || status === "canceled" || status === "running") return {};
  const records = await store.records(id, { lazy: true });
  const input = JSON.stringify(
    records.flatMap((record) => (record.type === "run.created" ? [record.input] : [])),
  );
  const rejections = records
    .filter((record) => record.type === "approval.answered")
    .filter(({ approved }) => !approved);
  const rejection = rejections.findLast(({ step }) => step === error?.step) ?? rejections.at(-1);
  return {
    secrets: withoutHashes(input) !== input,
    rejectedQuestion: rejection && error?.code === "rejected_by_person" ? questionId(rejection) : undefined,
  };
}
