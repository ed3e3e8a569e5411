import { didYouMean, InputError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import type { StepOutline } from "./outline.js";
import { byStaticPath } from "./outline.js";
import { isWithin, withoutIndexes } from "./step-path.js";

/**
 * A step as a person names it. `scenes[2]/picture` is the step of one item, and `scenes/picture` that of every item.
 * The start of the path may be left out if only one step ends that way. A group stands for the steps inside it.
 */
export class StepPattern {
  readonly staticPath: string;
  readonly step: StepOutline;
  /** The parts of the path that name an item, by their depth. */
  private readonly indexed: readonly (readonly [depth: number, part: string])[];

  /** @param code The code of the error that refuses an unknown step. */
  constructor(
    readonly text: string,
    outline: readonly StepOutline[],
    code: string,
  ) {
    const steps = byStaticPath(outline);
    const paths = [...steps.keys()];
    const wanted = withoutIndexes(text);
    const found = steps.has(wanted) ? [wanted] : paths.filter((path) => path.endsWith(`/${wanted}`));
    const [staticPath] = found;
    if (found.length > 1)
      throw new InputError(`Several steps are named "${text}". Name one of: ${listOf(found)}.`, { code });
    if (staticPath === undefined) {
      const hint = didYouMean(wanted, paths) || ` The steps are: ${listOf(paths)}.`;
      throw new InputError(`There is no step "${text}".${hint}`, { code });
    }

    const parts = text.split("/");
    const skipped = staticPath.split("/").length - parts.length;
    this.staticPath = staticPath;
    this.step = steps.get(staticPath) as StepOutline;
    this.indexed = parts.flatMap((part, depth) =>
      part === withoutIndexes(part) ? [] : [[skipped + depth, part] as const],
    );
  }

  /** The static path, with the indexes that were named. It is the same however much of the path was left out. */
  get fullPath(): string {
    return Object.assign(this.staticPath.split("/"), Object.fromEntries(this.indexed)).join("/");
  }

  matches(path: string): boolean {
    if (!isWithin(path, [this.staticPath])) return false;
    const parts = path.split("/");
    return this.indexed.every(([depth, part]) => parts[depth] === part);
  }
}

/** Whether a step, or any step inside it, calls an agent or a tool. */
export function callsSomething({ kind, steps = [] }: StepOutline): boolean {
  return kind === "call" || kind === "route" || steps.some(callsSomething);
}
