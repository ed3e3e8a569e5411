import { withoutIndexes } from "@replicate-agent/engine";
import type { Progress, StepState } from "./progress.js";

/** How many of a step's items, rounds and rows are in each state. */
export type StepLine = { readonly step: string } & Record<StepState, number>;

interface DeclaredStep extends StepLine {
  readonly parent: DeclaredStep | undefined;
  readonly children: DeclaredStep[];
  /** How many times the groups that are running have yet to begin it. */
  expected: number;
}

/** A group that is running, or a run itself. */
interface OpenGroup {
  members: number;
  readonly begun: Map<DeclaredStep, Set<string>>;
}

interface OpenRun {
  readonly states: Map<string, StepState>;
  /** By path. The run's own is the empty path. */
  readonly groups: Map<string, OpenGroup>;
}

/** Counts the steps of a run, or of all the rows of a batch, by their place in the workflow. */
export class StepTally {
  private readonly declared = new Map<string, DeclaredStep>();
  private readonly topLevel: DeclaredStep[] = [];
  private readonly runs = new Map<string, OpenRun>();

  add(progress: Progress): void {
    if (progress.type === "started") this.start(progress.run, progress.steps);
    const run = this.runs.get(progress.run);
    if (!run) return;
    if (progress.type === "state") this.setState(run, progress.step, progress.state);
    else if (progress.type === "members") resize(run.groups.get(progress.step), progress.count);
    else if (progress.type === "stopped") {
      for (const group of run.groups.values()) resize(group, 0);
      this.runs.delete(progress.run);
    }
  }

  /**
   * Gives a line for each step that holds no others. A list that is not known yet counts as one item.
   *
   * @param unfinishedRuns How many runs have yet to end, whether or not they have begun.
   */
  lines(unfinishedRuns: number = 0): StepLine[] {
    const notBegun = (step: DeclaredStep | undefined): number =>
      step ? step.expected + notBegun(step.parent) : Math.max(0, unfinishedRuns - this.runs.size);
    return [...this.declared.values()]
      .filter(({ children }) => children.length === 0)
      .map((step) => ({ ...step, waiting: step.waiting + notBegun(step) }));
  }

  private start(id: string, steps: readonly string[]): void {
    for (const step of steps.filter((each) => !this.declared.has(each))) {
      const parent = this.declared.get(groupOf(step));
      const counts = { waiting: 0, running: 0, done: 0, skipped: 0, failed: 0, expected: 0 };
      const declared = { step, parent, children: [], ...counts };
      this.declared.set(step, declared);
      (parent?.children ?? this.topLevel).push(declared);
    }
    this.add({ type: "stopped", run: id });
    this.runs.set(id, { states: new Map(), groups: new Map([["", open(this.topLevel)]]) });
  }

  private setState({ states, groups }: OpenRun, path: string, state: StepState): void {
    // The calls of a handler or of a tool-calling loop are not declared, and count as part of their step.
    const step = this.declared.get(withoutIndexes(path));
    if (!step) return;
    const before = states.get(path);
    if (before) step[before] -= 1;
    step[state] += 1;
    states.set(path, state);

    const group = groups.get(groupOf(path));
    const begun = group?.begun.get(step);
    if (group && begun && !begun.has(path) && begun.add(path).size <= group.members) step.expected -= 1;

    if (step.children.length === 0) return;
    resize(groups.get(path), 0);
    if (state === "running") groups.set(path, open(step.children));
    else groups.delete(path);
  }
}

function open(steps: readonly DeclaredStep[]): OpenGroup {
  const group = { members: 0, begun: new Map(steps.map((step) => [step, new Set<string>()])) };
  resize(group, 1);
  return group;
}

function resize(group: OpenGroup | undefined, members: number): void {
  if (!group) return;
  for (const [step, { size }] of group.begun)
    step.expected += Math.max(0, members - size) - Math.max(0, group.members - size);
  group.members = members;
}

/** `scenes[2]/picture` gives `scenes`. */
function groupOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/"))).replace(/(\[\d+\])+$/, "");
}
