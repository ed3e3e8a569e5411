import type { PlannedStep } from "../compiler/plan.js";
import type { Journal } from "../journal/journal.js";
import type { CallIntended } from "../journal/records.js";
import type { RunScope } from "./scopes.js";

/** Names a span to another process. */
export interface TraceParent {
  readonly traceId: string;
  readonly spanId: string;
  readonly traceFlags: number;
}

/** Makes the spans under one span. There is a tracer only if the program has registered OpenTelemetry's SDK. */
export interface Tracer {
  readonly parent: TraceParent;
  step<Outcome extends { readonly status: string }>(
    run: RunScope,
    path: string,
    step: PlannedStep,
    work: (inner: Tracer) => Promise<Outcome>,
  ): Promise<Outcome>;
  call<T>(journal: Journal, intent: Omit<CallIntended, "sent">, work: () => Promise<T>): Promise<T>;
}
