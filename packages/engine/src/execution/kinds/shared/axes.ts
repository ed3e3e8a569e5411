import { findLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { NotedValue } from "../../../journal/cells.js";
import { toData } from "../../../values/data.js";
import { hashOf } from "../../../values/hash.js";
import { Mask } from "../../../values/mask.js";
import { textOf } from "../../../values/text.js";
import { invalidOption } from "../../../workflow/define-steps.js";
import type { SourceLocation } from "../../../workflow/source-location.js";
import { at, describeLocation } from "../../../workflow/source-location.js";

export type Axes = Readonly<Record<string, readonly unknown[]>>;

/** One value of one axis. */
export interface AxisValue {
  readonly value: unknown;
  readonly noted: NotedValue;
}

const MAX_CELLS = 10_000;
const AXIS_NAME = /^[A-Za-z_]\w*$/;

export function assertAxes(axes: Axes, location: SourceLocation): void {
  const refuse = (problem: string, axis?: string): Error =>
    invalidOption(`${describeLocation(location, `matrix.${axis}`, "matrix")}: ${problem}`);
  if (Object.keys(axes).length === 0)
    throw refuse("a matrix needs at least one axis, such as style: [photo, ink].");

  for (const [axis, given] of Object.entries(axes)) {
    if (!AXIS_NAME.test(axis))
      throw refuse(
        `the axis "${axis}" is read as matrix.NAME, so name it with letters, digits and "_".`,
        axis,
      );
    const values = at(location, `matrix.${axis}`, () => toData(given, `matrix.${axis}`)) as unknown[];
    // Elsewhere these two names list combinations. As axes they would multiply what is paid for.
    if ((axis === "include" || axis === "exclude") && values.some((value) => value instanceof Object))
      throw refuse(`a matrix has no ${axis}. To leave a combination out, give its steps a condition.`, axis);

    const template = findLeaves(values, isText).find((text) => text.includes("${{"));
    if (template !== undefined)
      throw refuse(
        `the values of a matrix are constants, but ${template} is a template. Use foreach for a list that is computed.`,
        axis,
      );

    const seen = new Set<string>();
    const repeated = values.find((value) => seen.size === seen.add(hashOf(value)).size);
    if (repeated !== undefined)
      throw refuse(
        `the axis "${axis}" has ${labelOf(axis, repeated)} twice. For several results of each cell, add an axis such as sample: [1, 2].`,
        axis,
      );
  }

  const count = Object.values(axes).reduce((product, values) => product * values.length, 1);
  if (count > MAX_CELLS) throw refuse(`the matrix has ${count} combinations, and the limit is ${MAX_CELLS}.`);
}

/** Gives every combination of one value from each axis, with the last axis changing fastest. */
export function combinationsOf(axes: Axes): AxisValue[][] {
  return Object.entries(axes).reduce<AxisValue[][]>(
    (combinations, [axis, given]) => {
      const values = (toData(given, `matrix.${axis}`) as unknown[]).map((value) => ({
        value,
        noted: { axis, label: labelOf(axis, value), hash: hashOf([axis, value]).slice(0, 16) },
      }));
      return combinations.flatMap((combination) => values.map((value) => [...combination, value]));
    },
    [[]],
  );
}

function labelOf(axis: string, value: unknown): string {
  const shown = new Mask().apply({ [axis]: value })[axis];
  return shown === null ? "None" : textOf(shown);
}
