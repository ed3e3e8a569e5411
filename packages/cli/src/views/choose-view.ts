import type { Output } from "../output/output.js";
import { jsonView } from "./json-view.js";
import { plainLayout } from "./plain-layout.js";
import { StoryView } from "./story-view.js";
import type { RunView } from "./view.js";

export async function chooseView(output: Output): Promise<RunView> {
  if (output.isJson) return jsonView(output);
  if (!output.isTerminal) return new StoryView(output, plainLayout(output));
  const { TerminalLayout } = await import("./terminal-layout.js");
  return new StoryView(output, new TerminalLayout(output));
}
