import type { Origin } from "@replicate-agent/core";
import { isExpected } from "../values/errors.js";
import type { Edge, Step } from "./graph.js";

/** A location in a definition, as error messages name it. */
export interface SourceLocation {
  /** Such as `step "critic"`. */
  readonly label: string;
  readonly origin?: Origin | undefined;
}

/** Formats a location as `file:line: label`. The line is that of the first of `parts` which the definition contains. */
export function describeLocation({ label, origin }: SourceLocation, ...parts: string[]): string {
  if (!origin) return label;
  const written = parts.find((part) => Object.hasOwn(origin.lines, part));
  return `${origin.file}:${written === undefined ? origin.line : origin.lines[written]}: ${label}`;
}

/** Runs `action`, and puts the location in front of the message of an expected error. The error keeps its class. */
export function at<T>(location: SourceLocation, part: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (isExpected(error)) error.message = `${describeLocation(location, part)}: ${error.message}`;
    throw error;
  }
}

export function stepLocation({ id, origin }: Pick<Step, "id" | "origin">): SourceLocation {
  return { label: `step "${id}"`, origin };
}

export function edgeLocation({ from, to, origin }: Edge): SourceLocation {
  return { label: `edge from "${from}" to "${to}"`, origin };
}
