import type { FileValue } from "@replicate-agent/core";
import type { History } from "../../journal/history.js";
import type { StepOutline } from "../../journal/outline.js";
import type { SourceLocation } from "../../workflow/source-location.js";
import type { ExpressionScope } from "../expression-scope.js";
import { noSteps } from "../expression-scope.js";
import type { StepValue } from "../step-value.js";
import type { Findings, Reach } from "./findings.js";
import type { Observer } from "./preview.js";
import { ANYTHING, isPending } from "./samples.js";

export interface CheckOptions {
  /** Without an input, the check works out what input is needed. */
  readonly input?: unknown;
  readonly cwd: string;
  /** The folder that paths in the input are relative to, if it is not `cwd`. */
  readonly inputDir?: string | undefined;
  /** The inputs that a row of a batch leaves blank. */
  readonly blanks?: readonly string[] | undefined;
  readonly allowDirs?: readonly string[] | undefined;
  readonly budgeted: boolean;
  readonly openFile: (path: string) => FileValue;
  /** The registered conditions, which are suggested for a misspelt name. */
  readonly conditionNames: readonly string[];
  /** Says whether a step is already paid for. A problem in such a step cannot stop a resume. */
  readonly isDone?: ((path: string) => boolean) | undefined;
  /** What the run has done so far, if it has begun. It tells which path each cell of a matrix has. */
  readonly history?: History | undefined;
}

/** What the check expects a step or a graph to give. */
export interface Preview {
  readonly result: StepValue;
  /** What later steps will see of the steps inside it. */
  readonly views: ExpressionScope["steps"];
}

export interface GraphPreview extends Preview {
  /** Each step's output, by index. */
  readonly outputs: readonly unknown[];
}

/** The preview of an action that gives this value, and exposes no steps. */
export function previewOf(value: unknown, more?: Partial<StepValue>): Preview {
  return { result: { value, trusted: false, ...more }, views: noSteps };
}

/** Widens the preview of steps that are repeated, since what is known of their first round need not hold for the last. */
export function onAnyRound({ result, views }: Preview): Preview {
  const widened = (value: unknown): unknown => (isPending(value) ? value : ANYTHING);
  const later = Object.fromEntries(
    Object.entries(views()).map(([id, view]) => [id, { ...view, output: widened(view.output) }]),
  );
  return { result: { ...result, value: widened(result.value) }, views: () => later };
}

/** The state of the check at one point in a workflow. */
export interface CheckContext {
  readonly options: CheckOptions;
  readonly outline: readonly StepOutline[];
  readonly findings: Findings;
  /** The ids of this workflow's steps whose value something reads. */
  readonly read: Set<string>;
  readonly reach: Reach;
  /** What goes before a step's id in its path. */
  readonly prefix: string;
  /** The ids of the steps that the previous value comes from. */
  readonly parents: readonly string[];
}

const CERTAINTY: Readonly<Record<Reach, number>> = { never: 0, perhaps: 1, surely: 2 };

export function surerOf(a: Reach, b: Reach): Reach {
  return CERTAINTY[a] > CERTAINTY[b] ? a : b;
}

/** Gives the context with its `reach` lowered to at most the given one. */
export function atMost(context: CheckContext, reach: Reach): CheckContext {
  return CERTAINTY[reach] < CERTAINTY[context.reach] ? { ...context, reach } : context;
}

export function readPrevious({ read, parents }: CheckContext): void {
  for (const parent of parents) read.add(parent);
}

export function observerOf(context: CheckContext, location: SourceLocation): Observer {
  const { findings, read, reach } = context;
  return {
    readsInput: (key, schema, surely) => findings.needsInput(key, schema, surely && reach === "surely"),
    readsStep: (id) => read.add(id),
    readsPrevious: () => readPrevious(context),
    warn: (message) => findings.warn(location, message),
  };
}

/** Checks one option of a step, and gives its sample. If the problem that it finds is only a warning, it gives `ANYTHING`. */
export function checkPart(
  context: CheckContext,
  location: SourceLocation,
  part: string,
  action: (observer: Observer) => unknown,
): unknown {
  try {
    return action(observerOf(context, location));
  } catch (error) {
    context.findings.problem(error, location, context.reach, [part]);
    return ANYTHING;
  }
}
