import { type Origin, ReplicateAgentError } from "@replicate-agent/core";
import { ExpressionError } from "@replicate-agent/dsl";
import type { Edge, Step } from "./graph.js";

/** A place in a definition, as error messages name it. */
export interface Site {
  /** Such as `step "critic"`. */
  readonly label: string;
  readonly origin?: Origin | undefined;
}

/** `file:line: label`, with the line of the first of `parts` that was written. */
export function describeSite({ label, origin }: Site, ...parts: string[]): string {
  if (!origin) return label;
  const written = parts.find((part) => Object.hasOwn(origin.lines, part));
  return `${origin.file}:${written === undefined ? origin.line : origin.lines[written]}: ${label}`;
}

/** True of errors whose message is written for users. */
export function isExpected(error: unknown): error is ReplicateAgentError | ExpressionError {
  return ReplicateAgentError.isInstance(error) || error instanceof ExpressionError;
}

/** Runs `action`, and puts the site in front of the message of what it throws. The error keeps its class. */
export function at<T>(site: Site, part: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (isExpected(error)) error.message = `${describeSite(site, part)}: ${error.message}`;
    throw error;
  }
}

export function stepSite({ id, origin }: Pick<Step, "id" | "origin">): Site {
  return { label: `step "${id}"`, origin };
}

export function edgeSite({ from, to, origin }: Edge): Site {
  return { label: `edge from "${from}" to "${to}"`, origin };
}
