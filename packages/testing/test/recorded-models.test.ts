import { describe, expect, it } from "vitest";
import { type ModelRecording, recordedModel } from "../src/index.js";
import { fixturesFolder, readFixture, setUp } from "./support.js";

const recordings: ModelRecording[] = readFixture("models-sample.json") || [];

/** Replays a recording, and reads each file back into the URL that it stands for. */
async function replay(entry: ModelRecording) {
  const { standIn, finish } = await setUp({ models: [recordedModel(entry)] });
  const { status, output, metrics } = await finish(
    `${entry.owner}/${entry.name}`,
    entry.default_example.input,
  );
  expect(status).toBe("succeeded");
  let json = JSON.stringify(output);
  for (const url of json.match(/(?<=")https?:\/\/[^"\s]+(?=")/g) ?? []) {
    expect(new URL(url).origin).toBe(standIn.url);
    const original = await (await fetch(url)).text();
    json = json.replace(url, () => original);
  }
  return { output: JSON.parse(json), metrics };
}

describe("a recorded model", () => {
  it("serves files from wherever they sit in the output", async () => {
    const output = {
      masks: [{ file: "https://example.invalid/a/mask.png" }, "https://example.invalid/b/mask.png"],
    };
    const entry = {
      owner: "ann",
      name: "masks",
      latest_version: { id: "a".repeat(64), openapi_schema: { components: { schemas: {} } } },
      default_example: { input: {}, output, metrics: { predict_time: 4 } },
    };
    expect(await replay(entry)).toMatchObject({ output, metrics: { predict_time: 4 } });
  });
});

describe.skipIf(!fixturesFolder)("the sample of public models", () => {
  it("has 64", () => {
    expect(recordings).toHaveLength(64);
  });

  it.each(recordings)("replays $owner/$name", async (entry) => {
    const { output, metrics } = await replay(entry);
    expect(output).toEqual(entry.default_example.output);
    expect(metrics).toMatchObject(entry.default_example.metrics ?? {});
  });
});
