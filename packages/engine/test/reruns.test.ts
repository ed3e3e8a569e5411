import { describe, expect, it } from "vitest";
import { AgentWorkflow, agent, workflow } from "../src/index.js";
import { local } from "./local.js";

const outputOf = async (runtime, definition, input = "x") =>
  (await runtime.run(definition, input)).output.value;

describe("a second run of one workflow", () => {
  it("calls the agent and the transform that are registered by then", async () => {
    const { runtime, agents, transforms } = local();
    transforms.registerTransform("shape", (text) => `${text}1`);
    const flow = workflow([{ agent: "echo", transform: "shape" }]);
    expect(await outputOf(runtime, flow)).toBe("x1");
    transforms.registerTransform("shape", (text) => `${text}2`);
    expect(await outputOf(runtime, flow)).toBe("x2");
    agent({ name: "echo", registry: agents, handler: (text) => `${text}!` });
    expect(await outputOf(runtime, flow)).toBe("x2!");
  });

  it("has the steps that were added since, also to a workflow that it calls", async () => {
    const { runtime } = local({ shout: (text) => `${text}!` });
    const inner = new AgentWorkflow({ name: "inner" }).addAgent("a", { agent: "echo" });
    const outer = workflow([inner]);
    expect(await outputOf(runtime, outer)).toBe("x");
    inner.addAgent("b", { agent: "shout" }).addEdge({ from: "a", to: "b" });
    expect(await outputOf(runtime, outer)).toBe("x!");
  });

  it("sends the constants that the step was defined with", async () => {
    const { runtime } = local();
    const constants = { size: { width: 1 } };
    const flow = workflow([{ agent: "echo", with: constants, inputMap: { text: "output" } }]);
    constants.size.width = 2;
    expect(await outputOf(runtime, flow)).toEqual({ size: { width: 1 }, text: "x" });
  });

  it("is checked against its own input", async () => {
    const { runtime } = local();
    const flow = workflow([{ agent: "echo", inputMap: { text: "topic" } }]);
    expect(await outputOf(runtime, flow, { topic: "t" })).toEqual({ text: "t" });
    await expect(runtime.run(flow, { topik: "t" })).rejects.toThrow('Did you mean "topik"?');
  });
});
