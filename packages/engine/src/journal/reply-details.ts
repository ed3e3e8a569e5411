import type { JournalRecord, ReplyDetails } from "./records.js";

/** The details of the reply from which each step's latest outcome came, by the step's path. */
export function replyDetailsByStep(records: readonly JournalRecord[]): Map<string, ReplyDetails> {
  const owners = new Map<string, { readonly step: string; readonly key: string }>();
  const byCall = new Map<string, ReplyDetails>();
  // After an edit that was undone, a step's outcome is that of an earlier reply, which only its key finds.
  const byKey = new Map<string, ReplyDetails>();
  const byStep = new Map<string, ReplyDetails>();
  const note = ({ step, key }: { step: string; key?: string }, details: ReplyDetails = {}): void => {
    byKey.set(`${step} ${key}`, details);
    byStep.set(step, details);
  };
  for (const record of records) {
    if (record.type === "call.intended" || record.type === "call.moved") {
      owners.set(record.call, record);
      note(record, byCall.get(record.call));
    } else if (record.type === "call.ended" && record.status === "succeeded") {
      const owner = owners.get(record.call);
      byCall.set(record.call, detailsOf(record));
      if (owner) note(owner, detailsOf(record));
    } else if (record.type === "call.cached") note(record, detailsOf(record));
    else if (record.type === "step.succeeded") note(record, byKey.get(`${record.step} ${record.key}`));
    else if (record.type === "step.decided" && record.skip !== undefined) byStep.delete(record.step);
  }
  return byStep;
}

/** Only the details that are set. */
export function detailsOf({ reasoning, truncated }: ReplyDetails): ReplyDetails {
  return { ...(reasoning && { reasoning }), ...(truncated && { truncated }) };
}
