import type { Labels } from "./events.js";
import type { TakeSummary } from "./take.js";

/** A question for a person. */
export interface ApprovalRequest {
  /** The path of the step that waits. */
  readonly step: string;
  /** The id of this question. An answer that names the id can never be applied to a later question. */
  readonly question: string;
  readonly message: string;
  /** The options to pick from, if the step has `choose`. */
  readonly choices?: readonly unknown[];
  /** The paths of the files that are being judged. */
  readonly files?: readonly string[];
  /** The takes that made the value which is being judged, if the step has no `choose`. */
  readonly takes?: readonly TakeSummary[];
  /** The labels of each choice, if the choices are the results of a matrix. */
  readonly choiceLabels?: readonly Labels[];
  /** The takes that made each of the choices. For a cell of a matrix, they are all the takes in it. */
  readonly choiceTakes?: readonly (readonly TakeSummary[])[];
  /** The id of the step of which a rejection buys a new take. */
  readonly redo?: string;
  /** The call that waits for confirmation. */
  readonly tool?: string;
  readonly arguments?: unknown;
}

export interface Answer {
  readonly approved: boolean;
  /** Which of the choices, counted from 1. */
  readonly pick?: number;
  /** With a rejection: what is wrong. If the approval has `redo`, the new take is made with this note. */
  readonly note?: string;
}

/** Asks a person while the run goes on. `undefined` leaves the question open, and the run pauses. */
export type Asker = (
  request: ApprovalRequest,
  context: { readonly signal: AbortSignal },
) => Answer | undefined | Promise<Answer | undefined>;
