import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { tempDir } from "../support/temp.js";

const TABLE_CODE =
  /packages\/(tables)\/|node_modules\/(csv-parse|csv-stringify|fflate|jsonc-parser|numfmt|saxes)\//g;

const HOOKS = `
import { writeSync } from "node:fs";
export function load(url, context, next) {
  writeSync(1, url + "\\n");
  return next(url, context);
}`;

/** Runs a program that has imported the engine, and returns which table packages Node loaded for it. */
function loadedBy(program: (dir: string) => string): string[] {
  const dir = tempDir({ "hooks.mjs": HOOKS, "rows.csv": "topic\ntea\n" });
  const source = `
    import { register } from "node:module";
    register(${JSON.stringify(pathToFileURL(join(dir, "hooks.mjs")))});
    const { agent, createRuntime, WorkflowBuilder } = await import("@replicate-agent/engine");
    agent({ name: "echo", handler: (input) => input });
    const workflow = new WorkflowBuilder("echoes").then("echo").build();
    ${program(dir)}`;
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const urls = execFileSync(process.execPath, ["--input-type=module", "-e", source], {
    cwd,
    encoding: "utf8",
  });
  return [...new Set([...urls.matchAll(TABLE_CODE)].map(([, ours, library]) => ours ?? library))].sort();
}

it("loads no table code for a single run", () => {
  expect(loadedBy(() => 'await createRuntime().run(workflow, "tea");')).toEqual([]);
});

it("loads only the CSV libraries for a batch from a CSV file", () => {
  const options = (dir: string) => JSON.stringify({ rows: join(dir, "rows.csv"), out: join(dir, "out") });
  expect(loadedBy((dir) => `await createRuntime().batch(workflow, ${options(dir)});`)).toEqual([
    "csv-parse",
    "csv-stringify",
    "tables",
  ]);
});
