/** A question for a person. */
export interface ApprovalRequest {
  /** The path of the step that waits. */
  readonly step: string;
  /** The id of this question. An answer that names the id can never be applied to a later question. */
  readonly question: string;
  readonly message: string;
  /** The options to pick from, if the step has `choose`. */
  readonly choices?: readonly unknown[];
  /** The call that waits for confirmation. */
  readonly tool?: string;
  readonly arguments?: unknown;
}

export interface Answer {
  readonly approved: boolean;
  /** Which of the choices, counted from 1. */
  readonly pick?: number;
}

/** Asks a person while the run goes on. `undefined` leaves the question open, and the run pauses. */
export type Asker = (
  request: ApprovalRequest,
  context: { readonly signal: AbortSignal },
) => Answer | undefined | Promise<Answer | undefined>;
