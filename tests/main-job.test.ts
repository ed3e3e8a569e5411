import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { recordedModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { cli } from "./support/cli.js";
import { FIXTURES, fixture, sampleModels } from "./support/fixtures.js";
import { tempDir } from "./support/temp.js";
import { standInWith } from "./support/world.js";

const LLAMA_70B = "meta/meta-llama-3-70b-instruct";
const LLAMA_405B = "meta/meta-llama-3.1-405b-instruct";
const FLUX = "black-forest-labs/flux-1.1-pro";

const samples = sampleModels();
const nameOf = ({ owner, name }) => `${owner}/${name}`;
const sample = (name) => samples.find((entry) => nameOf(entry) === name);
const textOf = (name) => sample(name).default_example.output.join("");

/** The YAML that starts at `first` in the reference guide, up to the next paragraph of prose. */
function referenceYaml(first, last) {
  const guide = fixture("reference/agents-and-workflows.txt");
  const start = guide.indexOf(`\n${first}`);
  return guide.slice(start, guide.indexOf("\n", guide.indexOf(last, start)));
}

describe.skipIf(!FIXTURES)("the reference workflows", () => {
  const AGENTS = `agents:
  - { id: drafter, model: ${LLAMA_70B} }
  - { id: critic, model: ${LLAMA_405B} }
  - { id: flux_pro, model: ${FLUX} }\n`;
  const RUN = [
    "workflows",
    "run",
    "content_creation_pipeline",
    "--input",
    '{"topic": "spring launch teaser"}',
  ];
  const sequential = () =>
    tempDir({ "replicate-agent.yaml": AGENTS + referenceYaml("workflows:\n", "condition:") });

  it("makes three predictions with the right inputs, and leaves the picture on disk", async () => {
    const standIn = await standInWith({
      models: [LLAMA_70B, LLAMA_405B, FLUX].map((name) => recordedModel(sample(name))),
    });
    const cwd = sequential();
    const { code, stdout } = await cli([...RUN, "--out", "out"], { cwd, env: standIn.env });
    expect([code, stdout]).toEqual([0, expect.stringContaining("[Step 3/3] flux_pro")]);
    expect(standIn.predictions.map(({ model, input }) => [model, input])).toEqual([
      [LLAMA_70B, { prompt: "spring launch teaser" }],
      [LLAMA_405B, { prompt: textOf(LLAMA_70B) }],
      [FLUX, { prompt: textOf(LLAMA_405B) }],
    ]);
    const saved = readdirSync(join(cwd, "out")).map((name) => readFileSync(join(cwd, "out", name), "utf8"));
    expect(saved).toEqual([sample(FLUX).default_example.output]);
  });

  it("makes exactly one more with --resume-from 2 when step 3 has failed", async () => {
    const broken = recordedModel(sample(FLUX), { run: () => Promise.reject(new Error("overloaded")) });
    const standIn = await standInWith({
      models: [recordedModel(sample(LLAMA_70B)), recordedModel(sample(LLAMA_405B)), broken],
    });
    const options = { cwd: sequential(), env: standIn.env };
    const run = [...RUN, "--checkpoint-dir", "checkpoints"];
    expect([(await cli(run, options)).code, standIn.predictions.length]).toEqual([1, 3]);
    standIn.addModel(recordedModel(sample(FLUX)));
    expect((await cli([...run, "--resume-from", "2"], options)).code).toBe(0);
    expect(standIn.predictions.slice(3)).toMatchObject([
      { model: FLUX, input: { prompt: textOf(LLAMA_405B) }, status: "succeeded" },
    ]);
  });

  const lent = (name, overrides = {}) => recordedModel(sample(LLAMA_405B), { name, ...overrides });

  it("runs the DAG file unchanged", async () => {
    const texts = [
      "anthropic/claude-4.5-sonnet",
      "anthropic/claude-3.5-sonnet",
      "meta/llama-3.1-405b-instruct",
    ];
    const standIn = await standInWith({
      models: [...texts.map((name) => lent(name)), recordedModel(sample(FLUX))],
    });
    const cwd = tempDir({
      "replicate-agent.yaml": referenceYaml("name: content_creation_pipeline", "quality_above_0_7"),
    });
    const { code, events } = await cli([...RUN, "--json"], { cwd, env: standIn.env });
    expect(code).toBe(0);
    expect(standIn.predictions.map(({ input }) => input)).toEqual([
      { prompt: "spring launch teaser" },
      { prompt: textOf(LLAMA_405B) },
    ]);
    expect(events().at(-1)).toMatchObject({
      output: { id: "image_gen", value: { mediaType: "image/jpeg" } },
      skipped: [{ id: "critic", reason: expect.stringContaining('no numeric "quality" or "score"') }],
    });
  });

  it("runs the two reviewers of the review board at the same time", async () => {
    // Neither reviewer answers until both have started.
    const run = async ({ prompt }) => {
      if (prompt === "Draft.") await standIn.waitFor(() => standIn.predictions.length === 3);
      return [prompt === "Draft." ? "Review." : "Draft."];
    };
    const standIn = await standInWith({
      models: [lent(LLAMA_70B, { run }), lent("meta/llama-3.1-405b-instruct", { run })],
    });
    const cwd = tempDir({
      "replicate-agent.config.ts": `import { AgentWorkflow, registerWorkflow } from "@replicate-agent/engine";
        registerWorkflow(new AgentWorkflow({ name: "review_board", description: "Parallel critique" })
          .addAgent("drafter", { modelId: "${LLAMA_70B}", role: "orchestrator" })
          .addAgent("critic", { modelId: "meta/llama-3.1-405b-instruct", role: "critic" })
          .addAgent("advocate", { modelId: "${LLAMA_70B}", role: "critic" })
          .addEdge({ from: "drafter", to: "critic" })
          .addEdge({ from: "drafter", to: "advocate" }));`,
    });
    const { events } = await cli(
      ["workflows", "run", "review_board", "--input", '{"prompt": "Tea"}', "--json"],
      { cwd, env: standIn.env },
    );
    expect(events().at(-1).output.value).toEqual({ critic: "Review.", advocate: "Review." });
  });
});

describe.skipIf(!FIXTURES)("agents run, on each sample model", () => {
  /** A file holds the URL that it was recorded under. */
  const asRecorded = (_, value) => (value?.sha256 ? `file of ${readFileSync(value.path, "utf8")}` : value);
  const withFiles = (_, value) =>
    typeof value === "string" && value.startsWith("https://") ? `file of ${value}` : value;

  it("has all 64", () => expect(samples).toHaveLength(64));

  it.each(samples.map((entry, index) => [nameOf(entry), entry, index % 2 === 0]))(
    "%s",
    async (name, entry, official) => {
      const { Input, Output } = entry.latest_version.openapi_schema.components.schemas;
      const { input, output } = entry.default_example;
      const standIn = await standInWith({ models: [recordedModel(entry, { official })] });
      const options = { cwd: tempDir(), env: standIn.env };
      const run = (given) =>
        cli(["agents", "run", name, "--input", JSON.stringify(given), "--json"], options);

      const unknown = Object.keys(input).filter((key) => !(key in Input.properties));
      if (unknown.length > 0) {
        const { code, stderr } = await run(input);
        expect([code, standIn.predictions]).toEqual([2, []]);
        for (const key of unknown) expect(stderr).toContain(`"${key}"`);
      }
      const known = Object.fromEntries(Object.entries(input).filter(([key]) => !unknown.includes(key)));
      const { code, stderr, events } = await run(
        Object.keys(known).length > 0 ? known : { [Object.keys(Input.properties)[0]]: "x" },
      );
      expect([code, stderr, standIn.predictions.length]).toEqual([0, "", 1]);
      const isTokens = Output["x-cog-array-type"] === "iterator" && Output.items.format !== "uri";
      const expected = isTokens ? [output].flat().join("") : output;
      expect(JSON.stringify(events().at(-1).output.value, asRecorded)).toBe(
        JSON.stringify(expected, withFiles),
      );
    },
  );
});
