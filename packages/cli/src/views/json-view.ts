import type { RunEvent } from "@replicate-agent/engine";
import type { Output } from "../output/output.js";
import type { EventOf, RunView } from "./view.js";

/** One event a line. While the reader is behind, the chunks of a step that wait to be written are joined into one. */
export function jsonView(output: Output): RunView {
  const unwrittenText = new Map<string, { text: string }>();

  const showChunk = (event: EventOf<"step.chunk">): void => {
    const earlier = unwrittenText.get(event.step);
    if (earlier) {
      earlier.text += event.text;
      return;
    }
    const chunk = { ...event };
    unwrittenText.set(event.step, chunk);
    output.json(() => {
      if (unwrittenText.get(chunk.step) === chunk) unwrittenText.delete(chunk.step);
      return chunk;
    });
  };
  const show = (event: RunEvent): void => {
    if (event.type === "step.chunk") showChunk(event);
    else {
      if ("step" in event && event.step !== undefined) unwrittenText.delete(event.step);
      output.json(() => event);
    }
  };
  return { listeners: {}, show, finish: show, standAside: (ask) => ask(), close() {} };
}
