import type { Cost } from "../../values/money.js";
import type { TakeSummary } from "../../workflow/running/take.js";
import type { ResumeOptions } from "../types.js";

export interface RedoOptions extends ResumeOptions {
  /** A path such as `scenes[2]/picture`, or `scenes/picture` for every item. A group stands for the steps inside it. */
  readonly step: string;
  /** Inputs to replace for this take. They are never read as templates. */
  readonly set?: Readonly<Record<string, unknown>>;
  /** What the step reads as `take.note`. If it does not read that, the note is added to its prompt. */
  readonly note?: string;
  /** The number of the take to make. A step that already has that take buys no other, so a repeat is harmless. */
  readonly take?: number;
  /** Gives the forecast, and changes nothing. */
  readonly dryRun?: boolean;
  /** It is called with the forecast before anything is changed or spent. */
  readonly onForecast?: (forecast: RedoForecast) => void;
}

export interface UseOptions extends ResumeOptions {
  readonly step: string;
  /** The number of the take, counted from 1. */
  readonly take: number;
}

/** A step that is about to be redone. `take` is the number that the new take will have, and `prompt` is without any note or `set`. */
export interface RedoneStep extends Pick<TakeSummary, "step" | "take" | "prompt" | "model" | "labels"> {
  /** The item of the list that the step is run for. */
  readonly item?: unknown;
}

/** What a redo is expected to cost: its new takes, what reads them, and whatever else the run has left unfinished. */
export interface RedoForecast extends Cost {
  readonly run: string;
  readonly steps: readonly RedoneStep[];
  /** Every step that is expected to call something, with how often it does. */
  readonly calls: readonly { readonly step: string; readonly times: number }[];
  /** There are lists of unknown length, or agents that choose their own calls, so it may cost more. */
  readonly openEnded: boolean;
  /** The same take has been asked for before, so that request is carried on and no further take is bought. */
  readonly carriesOn: boolean;
  /** In a dry run: the message with which the redo would be refused, if it does not fit a budget. */
  readonly overBudget?: string;
}
