import type { ApprovalAnswered, ApprovalRequested } from "./records.js";
import { byPath } from "./step-path.js";
import type { TakeRequested } from "./take-records.js";

type Question = Pick<ApprovalRequested, "step" | "key">;

/** The part of a run's history that is about people: what each step has asked them, and what they have answered. */
export class QuestionHistory {
  /** The latest question of each step that has asked one. */
  readonly latest: Map<string, ApprovalRequested> = new Map();
  rejectionCount = 0;

  private readonly answers = new Map<string, ApprovalAnswered>();
  /** The questions whose rejection stands. */
  private readonly rejected = new Map<string, ApprovalRequested>();
  /** The questions whose rejection has been followed by a request for a take. */
  private readonly superseded = new Set<string>();
  /** The steps whose rejection in this pass has asked for a take. */
  private readonly rejectedInPass = new Set<string>();

  /** The questions that wait for an answer, ordered by path. */
  open(): ApprovalRequested[] {
    return [...this.latest.values()].filter((question) => !this.answerTo(question)).sort(byPath);
  }

  isOpen(question: Question): boolean {
    return this.latest.get(question.step)?.key === question.key && !this.answerTo(question);
  }

  answerTo(question: Question): ApprovalAnswered | undefined {
    return this.answers.get(idOf(question));
  }

  allAnswers(): ApprovalAnswered[] {
    return [...this.answers.values()];
  }

  /** Whether a take has been asked for since this question was rejected, so that the same value is to be judged again. */
  isSuperseded(question: Question): boolean {
    return this.superseded.has(idOf(question));
  }

  /** Whether the step was rejected in this pass, and waits for a take that only the next pass can make. */
  awaitsRetake(step: string): boolean {
    return this.rejectedInPass.has(step);
  }

  get hasRetakesDue(): boolean {
    return this.rejectedInPass.size > 0;
  }

  /** Notes an answer. If it is a rejection that asks for new takes, this gives the steps that are to make them. */
  noteAnswer(answer: ApprovalAnswered): readonly string[] {
    const { step, key, approved, request } = answer;
    const id = idOf(answer);
    if (this.superseded.has(id) || (request !== undefined && !this.isOpen(answer))) return [];
    this.answers.set(id, answer);
    this.rejected.delete(id);

    const question = this.latest.get(step);
    if (approved || question?.key !== key) return [];
    this.rejectionCount += 1;
    this.rejected.set(id, question);
    if (question.redo?.length) this.rejectedInPass.add(step);
    return question.redo ?? [];
  }

  /** A rejection no longer stands once the take that it judged is being replaced. */
  supersede({ steps, outdates }: TakeRequested): void {
    const [redone, outdated] = [new Set(steps), new Set(outdates)];
    for (const [id, { step, key, judges = [] }] of this.rejected) {
      if (!outdated.has(step) && !judges.some((judged) => redone.has(judged))) continue;
      this.rejected.delete(id);
      this.superseded.add(id);
      if (this.latest.get(step)?.key === key) this.latest.delete(step);
    }
  }

  /** Withdraws the open questions of these steps, so that no answer to them counts. */
  withdraw(isWithdrawn: (step: string) => boolean): void {
    for (const { step } of this.open()) if (isWithdrawn(step)) this.latest.delete(step);
  }

  forgetAnswers(): void {
    this.answers.clear();
  }

  endPass(): void {
    this.rejectedInPass.clear();
  }

  /** Gives each step that has a new path a copy of its answers at that path. */
  copy(newPathOf: (step: string) => string | undefined): void {
    for (const answer of this.allAnswers()) {
      const step = newPathOf(answer.step);
      const moved = step === undefined ? undefined : { ...answer, step };
      if (moved && !this.answerTo(moved)) this.answers.set(idOf(moved), moved);
    }
    for (const id of [...this.superseded]) this.superseded.add(newPathOf(id) ?? id);
  }
}

function idOf({ step, key }: Question): string {
  return `${step} ${key}`;
}
