import {
  type Attributes,
  type Context,
  context,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { errorInfo } from "@replicate-agent/core";
import type { TraceParent, Tracer } from "../../calls/tracer.js";
import type { RunResult } from "../../workflow/running/result.js";
import {
  callAttributes,
  type Description,
  describeCall,
  describeRun,
  describeStep,
  endAttributes,
} from "./attributes.js";

/** Runs `work` in a span for the run, which is a child of the span that is active where the run is started. */
export function runSpan(
  run: string,
  workflow: string,
  work: (tracer: Tracer) => Promise<RunResult>,
): Promise<RunResult> {
  return inSpan(context.active(), describeRun(run, workflow), SpanKind.INTERNAL, async (span, inner) => {
    const result = await work(tracerIn(inner));
    mark(span, endAttributes(result));
    return result;
  });
}

export function under(parent: TraceParent): Tracer {
  return tracerIn(trace.setSpanContext(ROOT_CONTEXT, { ...parent, isRemote: true }));
}

function tracerIn(outer: Context): Tracer {
  return {
    get parent() {
      const { traceId = "", spanId = "", traceFlags = 0 } = trace.getSpanContext(outer) ?? {};
      return { traceId, spanId, traceFlags };
    },
    step(run, path, step, work) {
      // A step that holds other steps may begin in one process and end in another. A span cannot, so the step gets
      // none.
      if (run.coordinator.isShared && step.actions.some(({ children }) => children.length > 0))
        return work(tracerIn(outer));

      return inSpan(outer, describeStep(run.id, path, step), SpanKind.INTERNAL, async (span, inner) => {
        const outcome = await work(tracerIn(inner));
        mark(span, {
          ...endAttributes(outcome),
          "replicate_agent.replayed": run.visitedSteps.get(path) || undefined,
        });
        return outcome;
      });
    },
    call: ({ history }, intent, work) =>
      inSpan(outer, describeCall(intent), SpanKind.CLIENT, async (span) => {
        try {
          return await work();
        } finally {
          const calls = history.calls.of(intent.step, intent.key);
          mark(span, callAttributes(calls.find((call) => call.intent.call === intent.call)));
        }
      }),
  };
}

/** The span is also the active one, so that spans made by a handler or an HTTP client go under it. */
async function inSpan<T>(
  outer: Context,
  { name, attributes }: Description,
  kind: SpanKind,
  work: (span: Span, inner: Context) => Promise<T>,
): Promise<T> {
  const span = trace.getTracer("replicate-agent").startSpan(name, { kind, attributes }, outer);
  const inner = trace.setSpan(outer, span);
  try {
    return await context.with(inner, () => work(span, inner));
  } catch (error) {
    mark(span, { "error.type": errorInfo(error).code });
    throw error;
  } finally {
    span.end();
  }
}

/** An error's message may quote a prompt, so a span gets only its code. */
function mark(span: Span, attributes: Attributes): void {
  span.setAttributes(attributes);
  if (attributes["error.type"] !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
}
