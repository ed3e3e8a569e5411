import type { Cost } from "../../values/money.js";
import type { Labels } from "./events.js";

/** What a person needs to know of a take in order to judge it. */
export interface TakeSummary {
  /** The path of the step. */
  readonly step: string;
  /** The takes of a step are numbered from 1, in the order in which they were made. */
  readonly take: number;
  /** The paths of the files in its value. */
  readonly files: readonly string[];
  readonly prompt?: string;
  readonly model?: string;
  readonly cost: Cost;
  readonly durationMs: number;
  /** The values of the matrices around the step, by axis. */
  readonly labels?: Labels;
}

/** One result of a step that calls an agent or a tool. */
export interface Take extends TakeSummary {
  /** Whether it is the take that later steps read. */
  readonly current: boolean;
  readonly value: unknown;
  /** What the model was sent. It is `null` if no model was called, as for a tool or an answer from the cache. */
  readonly input: unknown;
  readonly note: string | null;
  /** The inputs that were replaced for this take. */
  readonly set?: Readonly<Record<string, unknown>>;
}
