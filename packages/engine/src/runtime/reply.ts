import { InputError } from "@replicate-agent/core";
import type { History } from "../journal/history.js";
import type { ApprovalAnswered } from "../journal/records.js";
import { type Answer, type ApprovalRequest, validAnswer } from "../steps/approvals.js";
import { listOf } from "../values/text.js";

/** A person's answer to a waiting step, which need not be named if it is the only one. */
export interface Reply extends Answer {
  readonly step?: string | undefined;
}

/** A step that was rejected can still be approved, by naming it. */
export function recordOfReply(history: History, id: string, reply: Reply): ApprovalAnswered {
  const waiting = history.openQuestions();
  const named = reply.step === undefined ? undefined : history.questions.get(reply.step);
  const question = reply.step === undefined && waiting.length === 1 ? waiting[0] : named;
  if (!question || history.answer(question.step, question.key)?.approved) {
    const steps = listOf(waiting.map(({ step }) => step));
    const problem =
      reply.step === undefined
        ? "Several steps are waiting, so name one"
        : `Step ${reply.step} is not waiting. These are`;
    throw new InputError(
      waiting.length === 0 ? `Run ${id} is not waiting for approval.` : `${problem}: ${steps}.`,
      { code: "bad_answer" },
    );
  }
  const { step, key } = question;
  const request = { step, ...(question.question as Omit<ApprovalRequest, "step">) };
  return { type: "approval.answered", step, key, ...validAnswer(reply, request) };
}
