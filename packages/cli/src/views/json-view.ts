import type { RunEvent } from "@replicate-agent/engine";
import type { Output } from "../output/output.js";
import { printableJson } from "../output/safe-text.js";
import type { RunView } from "./view.js";

/** One event a line. */
export function jsonView({ streams }: Output): RunView {
  const show = (event: RunEvent): void => void streams.out(`${printableJson(event)}\n`);
  return { show, finish: show, standAside: (ask) => ask(), close() {} };
}
