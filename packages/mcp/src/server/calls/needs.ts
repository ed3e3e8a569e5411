import { questionId, type RunStore, withoutHashes } from "@replicate-agent/engine";
import type { Outcome } from "./outcome.js";

/** What it takes to carry a stopped run on, beyond its id. */
export interface Needs {
  /** Its input has secrets, of which the store has only the hashes. */
  readonly secrets?: boolean;
  /** The id of the question whose rejection failed the run. */
  readonly rejectedQuestion?: string | undefined;
}

export async function needsOf(store: RunStore, { id, status, error }: Outcome): Promise<Needs> {
  if (status === "succeeded" || status === "canceled" || status === "running") return {};
  const records = await store.records(id);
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
