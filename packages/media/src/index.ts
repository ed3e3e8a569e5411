import { defaultToolRegistry, type ToolMetadata, type ToolRegistry } from "@replicate-agent/core";
import { concat } from "./clips/concat.js";
import { frame } from "./clips/frame.js";
import { mux } from "./clips/mux.js";
import { probe } from "./clips/probe.js";
import { split } from "./clips/split.js";
import { subtitle } from "./clips/subtitle.js";
import { trim } from "./clips/trim.js";
import { overlay } from "./pictures/overlay.js";
import { resize } from "./pictures/resize.js";
import { splitText } from "./text/split.js";

const TOOLS = [probe, concat, mux, subtitle, split, trim, frame, resize, overlay, splitText];

/** Registers the media tools, and gives them. Neither sharp nor ffmpeg is touched until a workflow uses one. */
export function registerMediaTools(registry: ToolRegistry = defaultToolRegistry): ToolMetadata[] {
  return TOOLS.map((tool) => registry.register(tool));
}
