import type { PlannedStep } from "../../compiler/plan.js";
import type { RunContext, StepOutcome } from "../../execution/position.js";
import type { Journal } from "../../journal/journal.js";
import type { CallIntended } from "../../journal/records.js";
import type { RunResult } from "../types.js";

/** Names a span to another process. */
export interface TraceParent {
  readonly traceId: string;
  readonly spanId: string;
  readonly traceFlags: number;
}

/** Makes the children of one span. */
export interface Tracing {
  readonly parent: TraceParent;
  step(
    run: RunContext,
    step: PlannedStep,
    work: (inner: Tracing) => Promise<StepOutcome>,
  ): Promise<StepOutcome>;
  call<T>(journal: Journal, intent: Omit<CallIntended, "sent">, work: () => Promise<T>): Promise<T>;
}

/** Where `@opentelemetry/api` keeps what an SDK has registered. Without a tracer there, none of it is loaded. */
const REGISTERED = Symbol.for("opentelemetry.js.api.1");

function loadSpans(): Promise<typeof import("./spans.js")> | undefined {
  return Reflect.get(globalThis, REGISTERED)?.trace && import("./spans.js");
}

export function traceRun(
  run: string,
  workflow: string,
  work: (tracing?: Tracing) => Promise<RunResult>,
): Promise<RunResult> {
  return loadSpans()?.then(({ runSpan }) => runSpan(run, workflow, work)) ?? work();
}

export async function tracingUnder(parent: TraceParent): Promise<Tracing | undefined> {
  return (await loadSpans())?.under(parent);
}

/** The run with a span for each step that `hasSpan`, and for each call. */
export function traced<Run extends RunContext>(
  run: Run,
  tracing: Tracing,
  hasSpan: (step: PlannedStep) => boolean = () => true,
): Run {
  const runStep: RunContext["runStep"] = (from, step, arrival) =>
    hasSpan(step)
      ? (from.tracing ?? tracing).step(from, step, (inner) =>
          run.runStep({ ...from, tracing: inner }, step, arrival),
        )
      : run.runStep(from, step, arrival);
  return { ...run, tracing, runStep };
}
