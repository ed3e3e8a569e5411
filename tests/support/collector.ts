import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** An OTLP receiver on loopback. `env` points a process at it, with the protocol whose spans `spans()` can read. */
export async function collector() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await buffer(request) });
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const plain = (attributes) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const spans = () =>
    requests
      .flatMap(({ body }) => JSON.parse(body).resourceSpans)
      .flatMap(({ resource, scopeSpans }) =>
        scopeSpans.flatMap((scope) =>
          scope.spans.map((span) => ({
            ...span,
            attributes: plain(span.attributes),
            service: plain(resource.attributes)["service.name"],
          })),
        ),
      );
  const ancestry = (span) => {
    const parent = spans().find(({ spanId }) => spanId === span.parentSpanId);
    return parent ? `${ancestry(parent)} > ${span.name}` : span.name;
  };
  return {
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    },
    requests,
    spans,
    /** Each span's name after those of its ancestors, sorted. */
    tree: () => spans().map(ancestry).sort(),
    text: () => requests.map(({ body }) => body.toString()).join(),
    close: () => once(server.close(), "close"),
  };
}
