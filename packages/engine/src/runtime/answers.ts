import { InputError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { validAnswer } from "../calls/approvals.js";
import type { History } from "../journal/history.js";
import { questionId, requestIn } from "../journal/questions.js";
import type { ApprovalAnswered, ApprovalRequested } from "../journal/records.js";
import type { Answer } from "../workflow/running/approval.js";

/** A person's answer to a waiting step, which need not be named if it is the only one. */
export interface AnswerRequest extends Answer {
  readonly step?: string | undefined;
  readonly question?: string | undefined;
}

/**
 * Makes the record of a person's answer. A step that was rejected can still be approved, by naming it or its question.
 */
export function recordOfAnswer(history: History, id: string, reply: AnswerRequest): ApprovalAnswered {
  const record =
    reply.question === undefined ? askedAtStep(history, id, reply) : askedById(history, id, reply);
  const { step, key } = record;
  return { type: "approval.answered", step, key, ...validAnswer(reply, requestIn(record, undefined)) };
}

function askedAtStep(history: History, id: string, { step }: AnswerRequest): ApprovalRequested {
  const waiting = history.openQuestions();
  const only = waiting.length === 1 ? waiting[0] : undefined;
  const record = step === undefined ? only : history.questions.get(step);
  if (record && !history.answer(record.step, record.key)?.approved) return record;
  const steps = listOf(waiting.map((each) => each.step));
  const problem =
    step === undefined ? "Several steps are waiting, so name one" : `Step ${step} is not waiting. These are`;
  throw new InputError(
    waiting.length === 0 ? `Run ${id} is not waiting for approval.` : `${problem}: ${steps}.`,
    {
      code: "bad_answer",
    },
  );
}

/** A repeated or stale answer is refused, so that it cannot approve something that nobody has seen. */
function askedById(
  history: History,
  id: string,
  { step, question, approved }: AnswerRequest,
): ApprovalRequested {
  const hasThisId = (record: Pick<ApprovalRequested, "step" | "key">): boolean =>
    questionId(record) === question;
  const record = [...history.questions.values()].find(hasThisId);
  const answer = history.allAnswers().find(hasThisId);
  if (answer && (answer.approved || !approved || !record)) {
    const decision = answer.approved
      ? `approved${answer.pick ? `, with pick ${answer.pick}` : ""}`
      : "rejected";
    throw new InputError(
      `Question ${question} of run ${id} is already answered: ${answer.step} was ${decision}. Nothing was changed.`,
      { code: "question_closed" },
    );
  }
  if (!record) {
    throw new InputError(`Run ${id} is not asking question ${question} now. Nothing was changed.`, {
      code: "question_closed",
    });
  }
  if (step === undefined || step === record.step) return record;
  throw new InputError(`Question ${question} is asked by ${record.step}, not by ${step}.`, {
    code: "bad_answer",
  });
}
