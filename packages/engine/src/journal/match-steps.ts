import { groupBy } from "../values/group-by.js";
import type { StepOutline } from "./outline.js";
import type { StepsRenamed } from "./records.js";

// Default ids are numbered by position, so inserting, removing or moving a step changes the ids of others. This module
// works out which step of an edited workflow each earlier step has become.

type Steps = readonly StepOutline[];

/** Gives the record that hands each step's past to the id that the step has after an edit, if any id has changed. */
export function renamesBetween(before: Steps, after: Steps): StepsRenamed | undefined {
  const ids = newIdsWithin(before, after, "");
  return ids.length > 0 ? { type: "steps.renamed", ids } : undefined;
}

function newIdsWithin(before: Steps, after: Steps, prefix: string): [string, string][] {
  const newIds = asPermutation(matchSteps(before, after));
  const today = new Map(after.map((step) => [step.id, step]));
  const inner = before.flatMap(({ id, steps }) =>
    steps ? newIdsWithin(steps, today.get(newIds.get(id) ?? id)?.steps ?? [], `${prefix}${id}/`) : [],
  );
  return [...Array.from(newIds, ([from, to]): [string, string] => [prefix + from, to]), ...inner];
}

/**
 * Matches two lists of siblings by Heckel's diff algorithm, and gives each matched step's new id by its earlier one. A
 * step that keeps an id which the user wrote is matched first, and then each step whose definition occurs once in each
 * list. From those matches, and from the two ends, matching spreads to the neighbours that have equal definitions.
 */
function matchSteps(before: Steps, after: Steps): Map<string, string> {
  const [earlier, later] = [before.map(signatureOf), after.map(signatureOf)];
  const matches = new Map<number, number>();
  const taken = new Set<number>();
  const match = (from: number, to: number): void => {
    if (matches.has(from) || taken.has(to)) return;
    matches.set(from, to);
    taken.add(to);
  };
  // Between two ids that the user wrote there is no shift to follow, and a guess could only be wrong.
  const matchIfEqual = (from: number, to: number): void => {
    if (earlier[from] === later[to] && (before[from]?.hasDefaultId || after[to]?.hasDefaultId))
      match(from, to);
  };

  const writtenIds = new Map(after.flatMap(({ id, hasDefaultId }, to) => (hasDefaultId ? [] : [[id, to]])));
  for (const [from, { id }] of before.entries()) {
    const to = writtenIds.get(id);
    if (to !== undefined) match(from, to);
  }

  const laterPlaces = groupBy([...later.keys()], (to) => later[to] as string);
  for (const [signature, places] of groupBy([...earlier.keys()], (from) => earlier[from] as string)) {
    const others = laterPlaces.get(signature) ?? [];
    if (places.length === 1 && others.length === 1) matchIfEqual(places[0] as number, others[0] as number);
  }

  for (let from = 0; from < before.length; from += 1) {
    const previous = from === 0 ? -1 : matches.get(from - 1);
    if (previous !== undefined) matchIfEqual(from, previous + 1);
  }
  for (let from = before.length - 1; from >= 0; from -= 1) {
    const next = from === before.length - 1 ? after.length : matches.get(from + 1);
    if (next !== undefined) matchIfEqual(from, next - 1);
  }

  const idAt = (steps: Steps, index: number): string => (steps[index] as StepOutline).id;
  return new Map(Array.from(matches, ([from, to]) => [idAt(before, from), idAt(after, to)]));
}

/** What a step is, apart from its id, its place and its conditions. */
function signatureOf({ kind, definition, parameters = "", steps = [] }: StepOutline): string {
  return `${kind} ${definition} ${parameters} (${steps.map(signatureOf).join()})`;
}

/**
 * Leaves out the ids that stay. A step that has no match, and whose id another has taken, gets one of the ids that were
 * given up, so that its past is kept and stays apart from the other's.
 */
function asPermutation(matched: ReadonlyMap<string, string>): Map<string, string> {
  const moved = [...matched].filter(([from, to]) => from !== to);
  const arrivals = new Set(matched.values());
  const vacant = moved.map(([from]) => from).filter((id) => !arrivals.has(id));
  const displaced = moved.map(([, to]) => to).filter((id) => !matched.has(id));
  return new Map([...moved, ...displaced.map((id, index) => [id, vacant[index] as string] as const)]);
}
