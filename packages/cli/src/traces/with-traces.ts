import { messageOf } from "@replicate-agent/engine";
import type { Output } from "../output/output.js";

/** Exports the spans that `work` makes, if OpenTelemetry's own variables name a place for them. */
export async function withTraces<T>(service: string, output: Output, work: () => Promise<T>): Promise<T> {
  const {
    OTEL_EXPORTER_OTLP_ENDPOINT: all,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: traces,
    OTEL_SDK_DISABLED: off,
    OTEL_TRACES_EXPORTER: exporter,
  } = process.env;
  if (!(traces || all) || off?.toLowerCase() === "true" || exporter === "none") return work();
  let hasWarned = false;
  const warn = (error: unknown): void => {
    if (!hasWarned)
      output.notice(
        `Traces are not being exported: ${messageOf(error) || "the collector cannot be reached"}`,
      );
    hasWarned = true;
  };
  const { exportTraces } = await import("./export-traces.js");
  const finish = await exportTraces(service, warn).catch(warn);
  try {
    return await work();
  } finally {
    await finish?.().catch(warn);
  }
}
