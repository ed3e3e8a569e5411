import { createHash } from "node:crypto";
import { decode } from "../values/codec.js";
import { Mask } from "../values/mask.js";
import type { ApprovalRequest } from "../workflow/running/approval.js";
import type { ApprovalRequested } from "./records.js";

/** Gives a question's id, which is short enough to type and stays the same while the step shows the same question. */
export function questionId({ step, key }: Pick<ApprovalRequested, "step" | "key">): string {
  return createHash("sha256").update(`${step} ${key}`).digest("hex").slice(0, 8);
}

/** The request that a journalled question stands for. */
export function requestIn(record: ApprovalRequested, filesDir: string | undefined): ApprovalRequest {
  const shown = decode(record.question, filesDir) as Omit<ApprovalRequest, "step" | "question">;
  return { step: record.step, question: questionId(record), ...new Mask().apply(shown) };
}
