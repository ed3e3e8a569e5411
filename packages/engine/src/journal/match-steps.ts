import type { StepOutline } from "./outline.js";
import { byStaticPath } from "./outline.js";
import type { StepsRenamed } from "./records.js";

// Default ids are numbered by position, so inserting, removing or moving a step changes the ids of others. The user
// may also rename a step. This module works out which step of an edited workflow each earlier step has become.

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
 * step that has an id which the user wrote is matched first, and then each step that has a trait which no other has.
 * From those matches, and from the two ends, matching spreads to the neighbours that have equal definitions.
 */
function matchSteps(before: Steps, after: Steps): Map<string, string> {
  const matches = matchWrittenIds(before, after);
  const taken = new Set(matches.values());
  const match = (from: StepOutline | undefined, to: StepOutline | undefined): void => {
    if (!from || !to || matches.has(from) || taken.has(to)) return;
    // Between two ids that the user wrote there is no shift to follow, and a guess could only be wrong.
    if (from.id !== to.id && !from.hasDefaultId && !to.hasDefaultId) return;
    matches.set(from, to);
    taken.add(to);
  };

  for (const traitsOf of TRAITS) {
    const later = byUniqueTrait(after, traitsOf);
    for (const [trait, step] of byUniqueTrait(before, traitsOf)) match(step, later.get(trait));
  }

  const spread = (earlier: Steps, later: Steps): void => {
    const following = new Map(later.map((step, index) => [step, later[index + 1]]));
    let candidate = later[0];
    for (const step of earlier) {
      if (candidate && signatureOf(step) === signatureOf(candidate)) match(step, candidate);
      const matched = matches.get(step);
      candidate = matched && following.get(matched);
    }
  };
  spread(before, after);
  spread(before.toReversed(), after.toReversed());

  return new Map(Array.from(matches, ([from, to]) => [from.id, to.id]));
}

/**
 * Matches the later steps whose ids the user wrote. Such a step is the earlier one with its id, unless it has been
 * renamed: it is then the earlier one that had the same definition and the same parents.
 */
function matchWrittenIds(before: Steps, after: Steps): Map<StepOutline, StepOutline> {
  const unmatched = new Map(after.flatMap((step) => (step.hasDefaultId ? [] : [[step.id, step]])));
  const matches = new Map<StepOutline, StepOutline>();
  const newIds = new Map<string, string>();
  const matchEach = (find: (step: StepOutline) => StepOutline | undefined): void => {
    for (const step of before) {
      const later = matches.has(step) ? undefined : find(step);
      if (!later) continue;
      matches.set(step, later);
      newIds.set(step.id, later.id);
      unmatched.delete(later.id);
    }
  };

  matchEach((step) => {
    const later = unmatched.get(step.id);
    return later && signatureOf(later) === signatureOf(step) ? later : undefined;
  });

  const placeOf = (step: StepOutline, parents: readonly string[]): string =>
    `${signatureOf(step)} ${parents.toSorted().join("/")}`;
  const byPlace = new Map<string, StepOutline[]>();
  for (const step of unmatched.values()) {
    const place = placeOf(step, step.parents);
    if (!byPlace.has(place)) byPlace.set(place, []);
    byPlace.get(place)?.push(step);
  }
  matchEach((step) => {
    const parents = step.parents.map((id) => newIds.get(id) ?? id);
    return step.hasDefaultId ? undefined : byPlace.get(placeOf(step, parents))?.shift();
  });

  matchEach((step) => unmatched.get(step.id));
  return matches;
}

/** What a step can be recognised by, surest first. An edited group still has some of its steps, or its own options. */
const TRAITS: readonly ((step: StepOutline) => string[])[] = [
  (step) => [signatureOf(step)],
  ({ kind, steps = [] }) =>
    Array.from(byStaticPath(steps).values(), (inner) => `${kind} ${ownSignatureOf(inner)}`),
  (step) => [ownSignatureOf(step)],
];

function byUniqueTrait(
  steps: Steps,
  traitsOf: (step: StepOutline) => string[],
): Map<string, StepOutline | undefined> {
  const owners = new Map<string, StepOutline | undefined>();
  for (const step of steps)
    for (const trait of new Set(traitsOf(step))) owners.set(trait, owners.has(trait) ? undefined : step);
  return owners;
}

/** What a step is, apart from its id, its place and its conditions. */
function signatureOf(step: StepOutline): string {
  return `${ownSignatureOf(step)} (${step.steps?.map(signatureOf).join() ?? ""})`;
}

/** An approval's options may name an id that has shifted. It is safe to ignore them, since an answer holds only for what was shown. */
function ownSignatureOf({ kind, definition, parameters = "" }: StepOutline): string {
  return kind === "approval" ? kind : `${kind} ${definition} ${parameters}`;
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
