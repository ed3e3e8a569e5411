import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { collector } from "../support/collector.js";
import { modelWith } from "../support/world.js";
import { project, RUN, resumeId } from "./support.js";

const refusing = textModel("acme/critic", {
  reply({ prompt }, { index }) {
    if (index === 0) throw new Error(`cannot judge ${prompt}`);
    return "Fine";
  },
});

describe("with an OTLP endpoint set", () => {
  it("a run is one trace of its steps and calls, with usage and cost and none of their text", async () => {
    const [{ run, standIn }, { env, tree, spans, text }] = await Promise.all([project(), collector()]);
    expect((await run(RUN, { env })).code).toBe(0);
    expect(tree()).toEqual([
      "invoke_workflow poster",
      ...["critic", "painter", "writer"].flatMap((name) => [
        `invoke_workflow poster > invoke_agent ${name}`,
        `invoke_workflow poster > invoke_agent ${name} > generate_content acme/${name}`,
      ]),
    ]);
    const named = (name) => spans().find((span) => span.name === name);
    expect(named("generate_content acme/writer")).toMatchObject({
      kind: 3,
      service: "replicate-agent",
      attributes: {
        "gen_ai.operation.name": "generate_content",
        "gen_ai.provider.name": "replicate",
        "gen_ai.request.model": "acme/writer",
        "gen_ai.response.id": standIn.predictions[0].id,
        "gen_ai.usage.input_tokens": expect.any(Number),
        "gen_ai.usage.output_tokens": expect.any(Number),
        "replicate_agent.cost.usd": 0.01,
      },
    });
    expect(named("invoke_workflow poster").attributes).toMatchObject({
      "gen_ai.workflow.name": "poster",
      "replicate_agent.cost.usd": 0.07,
    });
    expect(text()).not.toContain("spring");
  });

  it("a failure shows its code and not its message, and a resume shows no call for what it replays", async () => {
    const [{ run }, first, second] = await Promise.all([
      project({ models: [refusing] }),
      collector(),
      collector(),
    ]);
    const { stdout } = await run(RUN, { env: first.env });
    const failed = first.spans().filter(({ status }) => status.code === 2);
    expect(failed.map(({ name, attributes }) => `${name} ${attributes["error.type"]}`).sort()).toEqual([
      "generate_content acme/critic prediction_failed",
      "invoke_agent critic prediction_failed",
      "invoke_workflow poster prediction_failed",
    ]);
    expect(first.text()).not.toContain("spring");
    await run(["runs", "resume", resumeId(stdout)], { env: second.env });
    expect(second.spans().filter(({ name }) => name.includes("writer"))).toMatchObject([
      { name: "invoke_agent writer", attributes: { "replicate_agent.replayed": true } },
    ]);
  });

  it("groups, handlers and tools nest as they run", async () => {
    const config = `
      import { agent, pipeline, tool } from "@replicate-agent/engine";
      tool({ name: "demo.echo" }, (input) => input);
      agent({ name: "helper", tools: ["demo.echo"], handler: (n, { callTool }) => callTool("demo.echo", { n }) });
      pipeline({ name: "nested", steps: [{ id: "rows", foreach: "[1]", steps: ["helper"] }] });`;
    const [{ run }, { env, tree }] = await Promise.all([
      project({ files: { "replicate-agent.config.ts": config } }),
      collector(),
    ]);
    await run(["workflows", "run", "nested"], { env });
    expect(tree().at(-1)).toBe(
      "invoke_workflow nested > foreach rows > invoke_agent helper > execute_tool demo.echo",
    );
  });

  it("text is sent when asked for, but never a secret", async () => {
    const guarded = modelWith(
      "acme/guarded",
      { prompt: { type: "string" }, api_key: { type: "string" } },
      ({ api_key }) => `used ${api_key}`,
    );
    const [{ run }, { env, text }] = await Promise.all([project({ models: [guarded] }), collector()]);
    await run(["agents", "run", "acme/guarded", "--input", '{"prompt": "spring", "api_key": "hunter2"}'], {
      env: { ...env, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" },
    });
    expect(text()).toMatch(/gen_ai.input.messages.*spring.*gen_ai.output.messages.*used \[secret\]/);
    expect(text()).not.toContain("hunter2");
  });

  it("the protocol is protobuf unless another is named, and the headers are sent", async () => {
    const [{ run }, { env, requests, text }] = await Promise.all([project(), collector()]);
    await run(RUN, {
      env: { ...env, OTEL_EXPORTER_OTLP_PROTOCOL: "", OTEL_EXPORTER_OTLP_HEADERS: "x-team=shop" },
    });
    expect(requests).toMatchObject([
      { path: "/v1/traces", headers: { "content-type": "application/x-protobuf", "x-team": "shop" } },
    ]);
    expect(text()).toContain("invoke_workflow poster");
  });

  it.each([
    ["a collector that is down", { OTEL_EXPORTER_OTLP_TIMEOUT: "500" }],
    ["a protocol that it lacks", { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }],
  ])("%s costs the run only a notice", async (_, more) => {
    const [{ run }, { env, close }] = await Promise.all([project(), collector()]);
    await close();
    const { code, stderr } = await run(RUN, { env: { ...env, ...more } });
    expect([code, stderr.match(/Traces are not being exported/g)?.length]).toEqual([0, 1]);
  });
});
