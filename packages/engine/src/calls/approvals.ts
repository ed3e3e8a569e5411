import { compact, InputError, ReplicateAgentError } from "@replicate-agent/core";
import type { Journal } from "../journal/journal.js";
import { questionId } from "../journal/questions.js";
import { untilAborted } from "../values/abort.js";
import { Mask } from "../values/mask.js";
import type { Answer, ApprovalRequest, Asker } from "../workflow/running/approval.js";
import type { StepEvent } from "../workflow/running/events.js";

export const AWAITING_APPROVAL: string = "awaiting_approval";

/** The questions of one run. An answer holds for exactly what was shown: if that changes, the person is asked again. */
export class Approvals {
  /** The questions that nobody has answered, in the order in which they were asked. */
  readonly waiting: ApprovalRequest[] = [];

  constructor(
    private readonly journal: Journal,
    private readonly emit: ((event: StepEvent) => void) | undefined,
    private readonly asker: Asker | undefined,
  ) {}

  /**
   * Resolves with the pick once a person has approved. It throws if the person rejects the step, or has not answered.
   */
  async obtain(
    asked: Omit<ApprovalRequest, "question">,
    key: string,
    signal: AbortSignal,
  ): Promise<number | undefined> {
    const { journal } = this;
    const { step, ...question } = asked;
    const request = { ...journal.secrets.hideInput(asked), step, question: questionId({ step, key }) };

    let answer: Answer | undefined = journal.history.answer(step, key);
    if (!answer) {
      journal.append({
        type: "approval.requested",
        step,
        key,
        question: journal.encodeInput(compact(question)),
      });
      this.emit?.({ type: "approval.requested", ...request });
      answer = await untilAborted(this.asker?.(new Mask().apply(request), { signal }), signal);
      if (answer)
        await journal.commit({ type: "approval.answered", step, key, ...validAnswer(answer, request) });
    }

    if (answer?.approved) return answer.pick;
    if (answer)
      throw new ReplicateAgentError(
        `A person rejected ${request.tool ? `the call of ${request.tool}` : "this step"}.`,
        { code: "rejected_by_person" },
      );
    this.waiting.push({ ...asked, question: request.question });
    throw new ReplicateAgentError(`Waiting for approval: ${request.message}`, { code: AWAITING_APPROVAL });
  }
}

export function validAnswer({ approved, pick }: Answer, { step, choices }: ApprovalRequest): Answer {
  const refuse = (message: string): InputError => new InputError(message, { code: "bad_answer" });
  if (approved !== true) return { approved: false };
  if (!choices && pick !== undefined) throw refuse(`Step ${step} has nothing to pick from.`);
  if (!choices) return { approved };
  const picked = pick ?? (choices.length === 1 ? 1 : 0);
  if (Number.isInteger(picked) && picked >= 1 && picked <= choices.length) return { approved, pick: picked };
  throw refuse(`Step ${step} needs a pick from 1 to ${choices.length}.`);
}
