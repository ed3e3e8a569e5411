import { Validator } from "@cfworker/json-schema";
import { expect, it } from "vitest";
import "../src/index.js";
import { workflowsFileSchema } from "../src/workflow/yaml/json-schema.js";

// After a change to the format, `vitest -u` writes the file again.
it("ships the JSON Schema that the loader's definitions give", async () => {
  await expect(`${JSON.stringify(workflowsFileSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../workflows.schema.json",
  );
});

const withStep = (step) => ({
  workflows: [{ name: "w", steps: [{ loop: { steps: [{ foreach: "x", steps: [step] }] } }] }],
});

it.each([
  [withStep({ agent: "a", retries: 1, fallback: { tool: "t" } }), true],
  [{ name: "g", agents: [{ id: "a", model: "o/m" }], edges: [] }, true],
  [withStep({ agent: "a", retrys: 1 }), false],
  [withStep({ route: { tags: ["a"], optimize: "speed" } }), false],
])("judges %j as %s", (file, valid) => {
  expect(new Validator(workflowsFileSchema(), "7").validate(file).valid).toBe(valid);
});
