import type { TraceParent, Tracer } from "../../calls/tracer.js";
import type { RunResult } from "../../workflow/running/result.js";

/** Where `@opentelemetry/api` keeps what an SDK has registered. Without a tracer there, none of that package is loaded. */
const REGISTERED = Symbol.for("opentelemetry.js.api.1");

function loadSpans(): Promise<typeof import("./spans.js")> | undefined {
  return Reflect.get(globalThis, REGISTERED)?.trace && import("./spans.js");
}

/** Runs `work` in a span for the run, if the program has registered a tracer. */
export function traceRun(
  run: string,
  workflow: string,
  work: (tracer?: Tracer) => Promise<RunResult>,
): Promise<RunResult> {
  return loadSpans()?.then(({ runSpan }) => runSpan(run, workflow, work)) ?? work();
}

/** Gives a tracer whose spans go under a span of another process. */
export async function tracerUnder(parent: TraceParent): Promise<Tracer | undefined> {
  return (await loadSpans())?.under(parent);
}
