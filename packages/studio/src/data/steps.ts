import type { Run } from "@replicate-agent/server";

export type Step = Run["steps"][number];

/** `scenes[2]/picture` gives `scenes/picture`. */
export function staticPathOf(path: string): string {
  return path.replaceAll(/\[\d+\]/g, "");
}

/** Names a step as a person counts: `scenes[2]/picture` is "scenes 3 › picture". */
export function stepName(path: string): string {
  return path.replaceAll(/\[(\d+)\]/g, (_, index) => ` ${Number(index) + 1}`).replaceAll("/", " › ");
}

/** Gives an error's message without the id of its job, which its call shows, and with its step named as a person counts. */
export function causeOf({ message, step }: NonNullable<Run["error"]>): string {
  const cause = message.replace(/^\w+ [\w-]{20,} failed: /, "");
  return step?.includes("[") ? cause.replaceAll(step, stepName(step)) : cause;
}

/** Orders by path, with `scenes[2]` before `scenes[10]`. */
export const comparePaths: (a: string, b: string) => number = new Intl.Collator("en", { numeric: true })
  .compare;
