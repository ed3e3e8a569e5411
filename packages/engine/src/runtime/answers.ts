import { InputError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { validAnswer } from "../calls/approvals.js";
import type { History } from "../journal/history.js";
import { questionId, requestIn } from "../journal/questions.js";
import type { ApprovalAnswered, ApprovalRequested } from "../journal/records.js";
import { StepPattern } from "../journal/step-pattern.js";
import type { Answer } from "../workflow/running/approval.js";

/** A person's answer to a waiting step, which need not be named if it is the only one. */
export interface AnswerRequest extends Answer {
  readonly step?: string | undefined;
  readonly question?: string | undefined;
  readonly all?: boolean | undefined;
  /** A question that was rejected can no longer be approved by its id, as when two people had it in front of them. */
  readonly onlyIfOpen?: boolean | undefined;
  /** An id to journal with the answer, by which a repeat of it can be recognised. It answers only an open question. */
  readonly request?: string | undefined;
}

/**
 * Makes the record of a person's answer. A step that was rejected can still be approved, by naming it or its question.
 */
function recordOfAnswer(history: History, id: string, reply: AnswerRequest): ApprovalAnswered {
  const asked =
    reply.question === undefined ? askedAtStep(history, id, reply) : askedById(history, id, reply);
  return answerTo(asked, reply);
}

export function recordsOfAnswer(history: History, id: string, reply: AnswerRequest): ApprovalAnswered[] {
  const { request } = reply;
  const answers = reply.all ? answersToAll(history, id, reply) : [recordOfAnswer(history, id, reply)];
  if (request === undefined) return answers;
  const closed = answers.find((answer) => !history.questions.isOpen(answer));
  if (!closed) return answers.map((answer) => ({ ...answer, request }));
  throw new InputError(`Step ${closed.step} is already answered. Nothing was changed.`, {
    code: "question_closed",
  });
}

function answerTo(asked: ApprovalRequested, answer: Answer): ApprovalAnswered {
  const { step, key } = asked;
  return { type: "approval.answered", step, key, ...validAnswer(answer, requestIn(asked, undefined)) };
}

/** Approves every open question, or those of one step. Without a pick, a question with several choices stays open. */
function answersToAll(history: History, id: string, reply: AnswerRequest): ApprovalAnswered[] {
  const { step, question, pick } = reply;
  const refuse = (message: string): InputError => new InputError(message, { code: "bad_answer" });
  if (question !== undefined) throw refuse("Approve either one question or all of them.");

  const pattern = step === undefined ? undefined : new StepPattern(step, history.outline, "bad_answer");
  const open = history.questions.open().filter((asked) => pattern?.matches(asked.step) ?? true);
  if (open.length === 0) throw refuse(`${step ? `Step ${step}` : `Run ${id}`} is not waiting for approval.`);

  const answers = open.flatMap((asked) => {
    const { choices } = requestIn(asked, undefined);
    if (pick === undefined && choices && choices.length > 1) return [];
    return [answerTo(asked, { approved: true, pick: choices && pick })];
  });
  if (answers.length > 0) return answers;
  throw refuse(`Every waiting step needs a pick: ${listOf(open.map((asked) => asked.step))}.`);
}

function askedAtStep(history: History, id: string, { step }: AnswerRequest): ApprovalRequested {
  const waiting = history.questions.open();
  const only = waiting.length === 1 ? waiting[0] : undefined;
  const record = step === undefined ? only : history.questions.latest.get(step);
  if (record && !history.questions.answerTo(record)?.approved) return record;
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
  { step, question, approved, onlyIfOpen }: AnswerRequest,
): ApprovalRequested {
  const hasThisId = (record: Pick<ApprovalRequested, "step" | "key">): boolean =>
    questionId(record) === question;
  const record = [...history.questions.latest.values()].find(hasThisId);
  const answer = history.questions.allAnswers().find(hasThisId);
  if (answer && (answer.approved || !approved || !record || onlyIfOpen)) {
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
