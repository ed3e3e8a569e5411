import type { Invocation } from "../program/invocation.js";
import { jsonView } from "./json-view.js";
import { plainLayout } from "./plain-layout.js";
import { StoryView } from "./story-view.js";
import type { RunView } from "./view.js";

export async function chooseView(invocation: Invocation, offline: boolean): Promise<RunView> {
  const { output } = invocation;
  if (output.isJson) return jsonView(output);
  if (!output.isTerminal) return new StoryView(invocation, plainLayout(output));
  const { TerminalLayout } = await import("./terminal-layout.js");
  return new StoryView(invocation, new TerminalLayout(output, offline));
}
