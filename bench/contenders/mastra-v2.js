import * as mastra from "./mastra.js";

/** Mastra's experimental format, which saves what a step changed and not the whole run. */
export function open(dir) {
  return mastra.open(dir, 2);
}
