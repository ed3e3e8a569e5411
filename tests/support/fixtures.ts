import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder of third-party material that is not part of the project. Tests that need it are skipped without it. */
export const FIXTURES = process.env.REPLICATE_AGENT_FIXTURES;

export function fixture(path: string) {
  return readFileSync(join(FIXTURES, path), "utf8");
}

export function sampleModels() {
  return FIXTURES ? JSON.parse(fixture("replicate/models-sample.json")) : [];
}
