import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider, type SpanExporter } from "@opentelemetry/sdk-trace-node";

/** The SDK's own 2,048 would drop most of the spans of a wide `foreach`. */
const QUEUE_SIZE = 100_000;

/** Registers a tracer that exports over OTLP, and returns a function that sends the remaining spans. */
export async function exportTraces(
  service: string,
  warn: (error: unknown) => void,
): Promise<() => Promise<void>> {
  const otlp = await otlpExporter();
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.error) warn(result.error);
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
  const resource = defaultResource()
    .merge(resourceFromAttributes({ "service.name": service }))
    .merge(detectResources({ detectors: [envDetector] }));
  const processor = new BatchSpanProcessor(
    exporter,
    process.env.OTEL_BSP_MAX_QUEUE_SIZE ? {} : { maxQueueSize: QUEUE_SIZE },
  );
  const provider = new NodeTracerProvider({ resource, spanProcessors: [processor] });
  provider.register();
  return () => provider.shutdown();
}

async function otlpExporter(): Promise<SpanExporter> {
  const { OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: traces, OTEL_EXPORTER_OTLP_PROTOCOL: all } = process.env;
  const protocol = traces || all || "http/protobuf";
  if (protocol === "http/json")
    return new (await import("@opentelemetry/exporter-trace-otlp-http")).OTLPTraceExporter();
  if (protocol === "http/protobuf")
    return new (await import("@opentelemetry/exporter-trace-otlp-proto")).OTLPTraceExporter();
  throw new Error(`the protocol must be http/protobuf or http/json, not ${protocol}.`);
}
