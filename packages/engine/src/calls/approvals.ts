import { compact, InputError, ReplicateAgentError } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { Journal } from "../journal/journal.js";
import { questionId } from "../journal/questions.js";
import type { ApprovalRequested } from "../journal/records.js";
import { untilAborted } from "../values/abort.js";
import { Mask } from "../values/mask.js";
import type { Answer, ApprovalRequest, Asker } from "../workflow/running/approval.js";
import type { StepEvent } from "../workflow/running/events.js";

export const AWAITING_APPROVAL: string = "awaiting_approval";

/** The steps that a question is about, as the journal keeps them. */
export type JudgedSteps = Pick<ApprovalRequested, "judges" | "redo">;

/** The questions of one run. An answer holds for exactly what was shown: if that changes, the person is asked again. */
export class Approvals {
  /** The questions that nobody has answered, in the order in which they were asked. */
  readonly waiting: ApprovalRequest[] = [];
  private readonly leftOpen = new Set<string>();

  constructor(
    private readonly journal: Journal,
    private readonly emit: ((event: StepEvent) => void) | undefined,
    private readonly asker: Asker | undefined,
  ) {}

  /**
   * Resolves with the pick once a person has approved. It throws if the person rejects the step, or has not answered.
   * A rejection that asks for a new take pauses the step, and the next pass makes the take and asks again.
   */
  async obtain(
    asked: Omit<ApprovalRequest, "question">,
    key: string,
    signal: AbortSignal,
    judged: JudgedSteps = {},
  ): Promise<number | undefined> {
    const { journal } = this;
    const { step, ...question } = asked;
    const request = { ...journal.secrets.hideInput(asked), step, question: questionId({ step, key }) };

    let answer: Answer | undefined = journal.history.questions.answerTo({ step, key });
    if (!answer && !journal.history.questions.awaitsRetake(step)) {
      journal.append({
        type: "approval.requested",
        step,
        key,
        question: journal.encodeInput(compact(question)),
        ...judged,
      });
      this.emit?.({ type: "approval.requested", ...request });
      const given = await this.ask(request, signal);
      answer = given && journal.secrets.hide(validAnswer(given, request));
      if (answer) await journal.commit({ type: "approval.answered", step, key, ...answer });
    }

    if (answer?.approved) return answer.pick;
    if (answer && !journal.history.questions.awaitsRetake(step)) {
      const what = request.tool ? `the call of ${request.tool}` : "this step";
      throw new ReplicateAgentError(`A person rejected ${what}${answer.note ? `: ${answer.note}` : "."}`, {
        code: "rejected_by_person",
      });
    }
    this.waiting.push({ ...asked, question: request.question });
    throw new ReplicateAgentError(`Waiting for approval: ${request.message}`, { code: AWAITING_APPROVAL });
  }

  /** A question that the person has left open is not put to them again when the run goes round for a new take. */
  private async ask(request: ApprovalRequest, signal: AbortSignal): Promise<Answer | undefined> {
    if (this.leftOpen.has(request.question)) return undefined;
    const answer = await untilAborted(this.asker?.(new Mask().apply(request), { signal }), signal);
    if (!answer) this.leftOpen.add(request.question);
    return answer;
  }
}

export function validAnswer({ approved, pick, note }: Answer, { step, choices }: ApprovalRequest): Answer {
  const refuse = (message: string): InputError => new InputError(message, { code: "bad_answer" });
  if (note !== undefined && !isText(note)) throw refuse("A note must be text.");
  if (approved !== true) return { approved: false, ...(note?.trim() && { note }) };
  if (!choices && pick !== undefined) throw refuse(`Step ${step} has nothing to pick from.`);
  if (!choices) return { approved };
  const picked = pick ?? (choices.length === 1 ? 1 : 0);
  if (Number.isInteger(picked) && picked >= 1 && picked <= choices.length) return { approved, pick: picked };
  throw refuse(`Step ${step} needs a pick from 1 to ${choices.length}.`);
}
