import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { project } from "../cli/support.js";
import { world } from "../support/world.js";

export const BATCH = ["workflows", "batch", "poster", "--input", "rows.csv", "--out", "out"];
export const KEYED = [...BATCH, "--key", "sku"];

export const csv = (...lines: string[]) => `${lines.join("\n")}\n`;

export const products = (count: number) => Array.from({ length: count }, (_, n) => `p${n},topic ${n}`);

export const jsonLines = (text: Buffer | string) =>
  String(text)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A text model whose reply shows what it was asked, and so differs for each row. */
export const echo = (name: string) => textModel(name, { reply: ({ prompt }) => `${prompt}.` });

/** The CLI's test project, with a rows file. */
export async function batchProject(rows: string[], { files = {}, models = [], ...options } = {}) {
  const made = await project({
    durationMs: 0,
    models: [echo("acme/writer"), echo("acme/critic"), ...models],
    files: { "rows.csv": csv("sku,topic", ...rows), ...files },
    ...options,
  });
  return {
    ...made,
    write: (name: string, content: string | Uint8Array) => writeFileSync(join(made.dir, name), content),
    results: () => jsonLines(made.read("out/results.jsonl")),
    /** Runs a command, and gives with its result the models that it paid for and its forecast. */
    async pass(args = KEYED) {
      const before = made.standIn.predictions.length;
      const result = await made.run(args);
      const bought = made.standIn.predictions.slice(before).map(({ model }) => model.replace("acme/", ""));
      return { ...result, bought, forecast: /Forecast: (.*)/.exec(result.stdout)?.[1] };
    },
  };
}

/** A library's view, on the stand-in and the real store, with the workflow `demo` of these YAML steps. */
export async function batchWorld(steps: string, { files = {}, ...options } = {}) {
  const yaml = `workflows:\n  - name: demo\n${steps}`;
  const made = await world({ durationMs: 0, files: { "demo.yaml": yaml, ...files }, ...options });
  await made.load("demo.yaml");
  const out = join(made.dir, "out");
  return {
    ...made,
    out,
    results: () => jsonLines(readFileSync(join(out, "results.jsonl"))),
    async pass(rows, options = {}) {
      const before = made.standIn.predictions.length;
      const source = typeof rows === "string" ? join(made.dir, rows) : rows;
      const result = await made.runtime.batch("demo", {
        rows: source,
        out,
        onEvent: made.onEvent,
        ...options,
      });
      const { forecast } = made.events.findLast(({ type }) => type === "batch.started");
      return { ...result, forecast, bought: made.standIn.predictions.slice(before) };
    },
  };
}
