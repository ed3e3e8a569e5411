import type { FileValue } from "@replicate-agent/core";
import type { Site } from "../../workflow/source-location.js";
import { type Flow, noSteps, type Scope } from "../expression-scope.js";
import type { Plan, PlannedGraph, PlannedStep } from "../plan.js";
import type { Findings, Reach } from "./findings.js";
import type { Observer } from "./preview.js";
import { ANYTHING } from "./samples.js";

export interface CheckOptions {
  /** Without an input, the check works out what input is needed. */
  readonly input?: unknown;
  readonly cwd: string;
  /** What paths in the input are relative to, if not `cwd`. */
  readonly inputDir?: string | undefined;
  /** The inputs that a row of a batch leaves blank. */
  readonly blanks?: readonly string[] | undefined;
  readonly allowDirs?: readonly string[] | undefined;
  readonly budgeted: boolean;
  readonly openFile: (path: string) => FileValue;
  /** For suggestions. */
  readonly conditionNames: readonly string[];
  /** A step that is already paid for cannot stop a resume. */
  readonly isDone?: (path: string) => boolean;
}

/** What the check expects of a step or a graph. */
export interface Forecast {
  readonly flow: Flow;
  /** What later steps will see of the steps in it. */
  readonly views: Scope["steps"];
}

export interface GraphForecast extends Forecast {
  /** Each step's output, by position. */
  readonly outputs: readonly unknown[];
}

export function forecastOf(flow: Flow): Forecast {
  return { flow, views: noSteps };
}

/** Where the check has come to in one workflow. */
export interface Walk {
  readonly options: CheckOptions;
  readonly findings: Findings;
  /** The ids of this workflow's steps whose value something reads. */
  readonly read: Set<string>;
  readonly reach: Reach;
  /** What goes before a step's id in its path. */
  readonly prefix: string;
  /** The steps whose value is flowing in. */
  readonly parents: readonly string[];
  /** Graphs hold graphs, so these are handed in and not imported. */
  readonly walkers: {
    graph(walk: Walk, graph: PlannedGraph, around: Scope): GraphForecast;
    step(walk: Walk, step: PlannedStep, scope: Scope): Forecast;
    workflow(walk: Walk, plan: Plan, around: Scope): unknown;
  };
}

const SURENESS: Readonly<Record<Reach, number>> = { never: 0, perhaps: 1, surely: 2 };

export function surerOf(a: Reach, b: Reach): Reach {
  return SURENESS[a] > SURENESS[b] ? a : b;
}

export function walkAt(
  { options, walkers, findings, read, prefix }: Walk,
  reach: Reach,
  parents: Walk["parents"],
): Walk {
  return { options, walkers, findings, read, reach, prefix, parents };
}

/** The same walk, no surer of being reached than `reach`. */
export function atMost(walk: Walk, reach: Reach): Walk {
  return SURENESS[reach] < SURENESS[walk.reach] ? walkAt(walk, reach, walk.parents) : walk;
}

export function readPrevious({ read, parents }: Walk): void {
  for (const parent of parents) read.add(parent);
}

export function observerOf(walk: Walk, site: Site): Observer {
  const { findings, read, reach } = walk;
  return {
    readsInput: (key, schema, surely) => findings.needsInput(key, schema, surely && reach === "surely"),
    readsStep: (id) => read.add(id),
    readsPrevious: () => readPrevious(walk),
    warn: (message) => findings.warn(site, message),
  };
}

/** The sample that `action` gives, or, if it finds a problem that is only a warning, anything. */
export function attempt(
  walk: Walk,
  site: Site,
  part: string,
  action: (observer: Observer) => unknown,
): unknown {
  try {
    return action(observerOf(walk, site));
  } catch (error) {
    walk.findings.problem(error, site, walk.reach, [part]);
    return ANYTHING;
  }
}
