import { type FileValue, isRecord, type JsonSchema } from "@replicate-agent/core";
import { mergeFlows } from "../dataflow/merge.js";
import { type Flow, isTrue, type Scope } from "../dataflow/scope.js";
import type { Site } from "../definition/site.js";
import { levelsOf } from "../definition/topology.js";
import { isBuiltInTransform } from "../definition/transforms.js";
import type { Passage, Plan, PlannedStep } from "../plan/plan.js";
import type { Secrets } from "../values/secrets.js";
import { checkTarget } from "./check-target.js";
import { Findings, type Reach } from "./findings.js";
import { type Observer, preview } from "./preview.js";
import {
  ANY_INPUT,
  ANYTHING,
  either,
  isOpaque,
  isPending,
  SOME_TEXT,
  sampleOf,
  sampleOutput,
} from "./samples.js";

export interface CheckOptions {
  /** Without an input, the check works out what input is needed. */
  readonly input?: unknown;
  readonly cwd: string;
  readonly budgeted: boolean;
  readonly openFile: (path: string) => FileValue;
  /** For suggestions. */
  readonly conditionNames: readonly string[];
  /** A step that is already paid for cannot stop a resume. */
  readonly isDone?: (step: string) => boolean;
}

export interface CheckResult {
  readonly warnings: readonly string[];
  /** The declared schema, or else the one inferred from what the workflow reads. */
  readonly inputSchema: JsonSchema;
  readonly secrets: Secrets;
  readonly told: Set<string>;
}

/** What the check expects of a step. */
interface Forecast {
  readonly output: unknown;
  readonly flow: Flow;
  /** Whether anything will flow out of it. */
  readonly reach: Reach;
}

/** Walks the whole workflow with samples for values, and throws the first problem that a run would surely meet. */
export async function checkPlan(plan: Plan, options: CheckOptions): Promise<CheckResult> {
  const walk = new Walk(plan, options);
  for (const position of levelsOf(plan.topology).flat()) await walk.step(plan.steps[position] as PlannedStep);
  walk.finish();
  const { warnings, inputSchema, secrets, told } = walk.findings;
  return { warnings: [...warnings], inputSchema: plan.workflow.inputSchema ?? inputSchema, secrets, told };
}

class Walk {
  readonly findings = new Findings();
  private readonly forecasts: Forecast[] = [];
  private readonly input: unknown;

  constructor(
    private readonly plan: Plan,
    private readonly options: CheckOptions,
  ) {
    const declared = plan.workflow.inputSchema;
    this.input = "input" in options ? options.input : declared ? sampleOf(declared) : ANY_INPUT;
  }

  async step(step: PlannedStep): Promise<void> {
    const { position, incoming, targets } = step;
    const parents = incoming.map((edge) => edge.from);
    const arrivals = incoming.map((edge) => {
      const parent = this.forecasts[edge.parent] as Forecast;
      const reach = this.guard(edge, position, parent.flow, parent.reach, [edge.from]);
      return { reach, flow: this.transform(edge, parent.flow, reach, [edge.from]) };
    });
    const reaches = arrivals.map(({ reach }) => reach);
    const arrives =
      reaches.length === 0 ? "surely" : (REACHES.find((reach) => reaches.includes(reach)) as Reach);
    const flows = arrivals.map(({ flow }) => flow);
    const flow =
      incoming.length === 0 ? { value: this.input, fromPerson: true } : mergeFlows(incoming, flows);

    const runs = this.guard(step, position, flow, arrives, parents);
    const checked = this.options.isDone?.(step.id) ? "never" : runs;
    const scope = this.scope(position, this.transform(step, flow, checked, parents));
    for (const target of targets) {
      const reach = target.prefix ? leastOf(checked, "perhaps") : checked;
      const observer = this.observer(target.site, reach, parents);
      await checkTarget(target, scope, { ...this.options, findings: this.findings, observer, reach });
    }

    const [first = ANYTHING, second = first] = targets
      .filter(({ unavailable }) => !unavailable)
      .map(sampleOutput);
    const output = either(first, second);
    const maybeSkipped = step.guard !== undefined && runs !== "surely";
    const value = maybeSkipped ? either(output, flow.value) : output;
    this.forecasts[position] = { output, flow: { value, fromPerson: false }, reach: arrives };
    if (maybeSkipped) for (const parent of parents) this.findings.read.add(parent);
  }

  finish(): void {
    const { steps, topology, output, site } = this.plan;
    const last = steps.filter(({ position }) => topology[position]?.children.length === 0);
    const observer = this.observer(
      site,
      "surely",
      last.map(({ id }) => id),
    );
    if (output) {
      const only = this.plan.workflow.shape === "sequence" ? this.forecasts.at(-1)?.flow : undefined;
      const scope = this.scope(steps.length, only ?? { value: ANYTHING, fromPerson: false });
      this.attempt(site, "surely", "output", () => preview(output, scope, observer));
    } else observer.readsPrevious();
    for (const { id, site: stepSite, targets } of steps) {
      if (targets[0]?.agent.handler || this.findings.read.has(id)) continue;
      this.findings.warn(stepSite, "It is paid for, but nothing reads its result.");
    }
  }

  /** Whether the run goes on past a condition. */
  private guard(
    { guard, site }: Passage,
    position: number,
    flow: Flow,
    reach: Reach,
    parents: string[],
  ): Reach {
    if (!guard) return reach;
    const observer = this.observer(site, reach, parents);
    const { expression } = guard;
    if (!expression) {
      observer.readsPrevious();
      return guard.name === "always" ? reach : leastOf(reach, "perhaps");
    }
    const otherNames = this.options.conditionNames;
    const verdict = this.attempt(site, reach, "condition", () =>
      preview(expression, this.scope(position, flow), observer, { otherNames }),
    );
    if (isPending(verdict)) return leastOf(reach, "perhaps");
    return isTrue(verdict) ? reach : "never";
  }

  private transform({ transform, site }: Passage, flow: Flow, reach: Reach, parents: string[]): Flow {
    if (!transform) return flow;
    for (const parent of parents) this.findings.read.add(parent);
    const { value: given, fromPerson } = flow;
    const foreseeable =
      isBuiltInTransform(transform) && !isOpaque(given) && !(isRecord(given) && isPending(given));
    const value = foreseeable ? this.attempt(site, reach, "transform", () => transform(given)) : ANYTHING;
    return { value, fromPerson };
  }

  private attempt(site: Site, reach: Reach, part: string, action: () => unknown): unknown {
    try {
      return action();
    } catch (error) {
      this.findings.problem(error, site, reach, [part]);
      return ANYTHING;
    }
  }

  private scope(position: number, flow: Flow): Scope {
    return {
      input: this.input,
      flow,
      steps: (ids) =>
        Object.fromEntries(
          this.plan.ancestry
            .visible(position, ids)
            .map(([id, ancestor]) => [id, { output: this.forecasts[ancestor]?.output, status: SOME_TEXT }]),
        ),
    };
  }

  private observer(site: Site, reach: Reach, parents: readonly string[]): Observer {
    const { findings } = this;
    return {
      readsInput: (key, schema) => findings.needsInput(key, schema, reach === "surely"),
      readsStep: (id) => findings.read.add(id),
      readsPrevious: () => {
        for (const parent of parents) findings.read.add(parent);
      },
      warn: (message) => findings.warn(site, message),
    };
  }
}

const REACHES: readonly Reach[] = ["surely", "perhaps", "never"];

function leastOf(a: Reach, b: Reach): Reach {
  return REACHES.indexOf(a) > REACHES.indexOf(b) ? a : b;
}
