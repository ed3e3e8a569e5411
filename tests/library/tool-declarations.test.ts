import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime, file, ToolRegistry, tool, workflow } from "@replicate-agent/engine";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { PAINTER, WRITER, world } from "../support/world.js";

describe("a tool with a version", () => {
  it("runs again only when that changes", async () => {
    const made = await world();
    const demo = () => workflow([{ id: "label", tool: "label" }]);
    made.tool({ name: "label", version: "1" }, () => "first");
    const { id } = await made.runtime.run(demo(), {});
    const resumed = async () => (await made.open().resume(id, { workflow: demo() })).output.value;

    made.tool({ name: "label", version: "1", description: "Edited." }, () => "second");
    expect(await resumed()).toBe("first");
    made.tool({ name: "label", version: "2" }, () => "third");
    expect(await resumed()).toBe("third");
  });
});

describe("a tool's check", () => {
  it("gets the inputs that are known, and can refuse the run before anything is spent", async () => {
    const { tool, runtime, standIn } = await world();
    const check = vi.fn(async ({ size }) => {
      if (size > 9) throw new Error("That is too large.");
    });
    tool({ name: "print", check }, () => "done");
    const demo = workflow([{ agent: WRITER }, { tool: "print", inputMap: { text: "output", size: "size" } }]);
    await expect(runtime.run(demo, { prompt: "tea", size: 10 })).rejects.toThrow(
      /step "print": That is too large\./,
    );
    expect(check.mock.calls).toStrictEqual([[{ text: undefined, size: 10 }]]);
    expect(standIn.predictions).toEqual([]);
  });

  it("is helped by an output schema to find a misspelt key", async () => {
    const { tool, runtime } = await world();
    tool(
      { name: "measure", outputSchema: { type: "object", properties: { duration: { type: "number" } } } },
      () => ({ duration: 1 }),
    );
    const { warnings } = await runtime
      .check(workflow([{ tool: "measure" }, { value: "output.duraton" }]))
      .catch((error) => ({ warnings: [error.message] }));
    expect(warnings).toEqual([expect.stringContaining("duraton")]);
  });
});

describe("a pure tool's lost file", () => {
  it("is made again, and the steps that read it keep their results although its bytes now differ", async () => {
    const { tool, runtime, standIn } = await world();
    let calls = 0;
    tool({ name: "draw", pure: true }, (_, { tempDir }) => {
      writeFileSync(join(tempDir, "a.png"), `drawing ${++calls}`);
      return file(join(tempDir, "a.png"));
    });
    const paint = (id) => ({ id, agent: PAINTER, with: { prompt: id, image: "${{ steps.draw.output }}" } });
    const demo = workflow([{ tool: "draw" }, paint("first"), { approval: "More?" }, paint("second")]);
    const { id, steps } = await runtime.run(demo, {});
    rmSync(steps[0].value.path);

    expect((await runtime.approve(id, { workflow: demo })).status).toBe("succeeded");
    expect([calls, standIn.predictions.map(({ input }) => input.prompt)]).toEqual([2, ["first", "second"]]);
    expect(standIn.uploads).toHaveLength(2);
    expect(() => readFileSync(steps[0].value.path)).toThrow("ENOENT");
  });
});

describe("a tool that reports progress", () => {
  it.each([
    ["outlasts the default timeout", true, undefined, "succeeded"],
    ["is stopped by that once it falls silent", false, undefined, "failed"],
    ["is stopped by a timeout that was set", true, 400, "failed"],
  ])("%s", async (_, reports, timeout, status) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const tools = new ToolRegistry();
    tool({ name: "encode", registry: tools }, async (_, { progress }) => {
      for (let minute = 1; minute <= 10; minute += 1) {
        await vi.advanceTimersByTimeAsync(60_000);
        if (reports) progress(minute / 10);
      }
      return "done";
    });
    const events = [];
    const result = await createRuntime({ tools }).runTool(
      "encode",
      {},
      { timeout, onEvent: (event) => events.push(event) },
    );
    expect(result.status).toBe(status);
    expect(events.find(({ type }) => type === "step.progress")?.fraction).toBe(reports ? 0.1 : undefined);
  });
});
