import { defaultWorkflowRegistry, isFile, type StepDetail } from "@replicate-agent/engine";
import { printCells } from "../output/cells.js";
import { count, excerptOfValue, formatDuration, formatTotal } from "../output/format.js";
import { ValuePrinter } from "../output/long-values.js";
import type { Output } from "../output/output.js";
import { printable } from "../output/safe-text.js";
import { withLabels } from "../output/takes.js";
import type { Invocation } from "../program/invocation.js";
import type { Block, Layout, ShownStep } from "./layout.js";
import type { EventOf, Finished, RunView } from "./view.js";

type StepEnd = EventOf<"step.succeeded" | "step.skipped" | "step.failed" | "step.paused" | "step.canceled">;

/** Every other kind of step holds steps. */
const SINGLE_STEPS = ["call", "route", "value", "approval"];
const INPUT_LENGTH = 300;
const REUSE = { journal: "already done", cache: "from the cache", checkpoint: "from a checkpoint" };

/** Tells a run to people. It chooses the words, and the layout places them. */
export class StoryView implements RunView {
  private positions = new Map<string, number>();
  private readonly routes = new Map<string, string>();
  private computesOutput = false;
  private startedAt = 0;
  private run = "";
  private readonly output: Output;
  private readonly values: ValuePrinter;

  constructor(
    { output, project }: Invocation,
    private readonly layout: Layout,
  ) {
    this.output = output;
    this.values = new ValuePrinter(output, (...flags) => project.backend.command("show", this.run, ...flags));
  }

  get listeners(): Layout["listeners"] {
    return this.layout.listeners;
  }

  show(event: Parameters<RunView["show"]>[0]): void {
    switch (event.type) {
      case "run.started":
        this.begin(event);
        break;
      case "notice":
        this.output.notice(event.message);
        break;
      case "step.started":
        // A group is told by the steps inside it.
        if (event.kind === "call" || event.kind === "route") this.layout.stepStarted(this.shown(event));
        break;
      case "step.chunk":
        this.layout.stepText(event.step, event.text);
        break;
      case "step.progress":
        this.layout.stepProgress?.(event.step, event.fraction);
        break;
      case "step.routed":
        this.routes.set(event.step, event.agent);
        break;
      case "step.retrying":
        this.output.notice(`${event.step} failed, and ${event.agent} is tried next: ${event.error.message}`);
        this.routes.delete(event.step);
        this.layout.stepStarted(this.shown(event));
        break;
      case "approval.requested":
        // It is shown by whoever asks, or when the run pauses.
        break;
      default:
        this.end(event);
    }
  }

  standAside<T>(ask: () => Promise<T>): Promise<T> {
    return this.layout.standAside(ask);
  }

  finish(
    { id, status, output, files, cost, costBasis, offline }: Finished,
    matrices: readonly StepDetail[],
  ): void {
    if (status === "succeeded" && this.computesOutput)
      this.layout.block({ title: "Result", body: this.values.linesOf(output.value), tone: "plain" });
    this.layout.close();
    for (const step of matrices) {
      printCells(this.output, step);
      this.output.print();
    }
    for (const file of files) this.output.print(`File: ${file}`);
    this.output.print(`Cost: ${formatTotal({ cost, costBasis, offline })}`);
    const time = formatDuration(performance.now() - this.startedAt);
    this.output.print(`Run:  ${id} ${status} after ${time}`, this.output.colors.bold);
  }

  close(): void {
    this.layout.close();
  }

  private begin({ run, workflow, steps, input, offline, resumed }: EventOf<"run.started">): void {
    this.positions = new Map(steps.map((step, index) => [step, index + 1]));
    this.computesOutput = defaultWorkflowRegistry.get(workflow)?.output !== undefined;
    this.run = run;
    this.startedAt = performance.now();
    const lines = [
      `Workflow: ${workflow}  (${count(steps.length, "step")})`,
      `Input: ${excerptOfValue(input, INPUT_LENGTH, 0)}`,
      `Run: ${run}${resumed ? " (resumed)" : ""}`,
      ...(offline ? ["Offline: models give placeholders, and nothing is spent."] : []),
    ];
    this.layout.block({
      title: "Running Workflow",
      body: lines.map((line) => `${printable(line)}\n`),
      tone: "plain",
    });
  }

  private end(event: StepEnd): void {
    const { step } = event;
    const isNested = !this.positions.has(step);
    // A resume of 200 items would otherwise bury the two that it ran.
    if (isNested && event.type === "step.succeeded" && event.reused === "journal") return;
    const agent = this.routes.get(step);
    this.routes.delete(step);
    this.layout.stepEnded(
      this.shown(event),
      outcomeOf(event, withLabels(agent ? `${step} (${agent})` : step, event.labels), isNested, this.values),
    );
  }

  /** A nested step has the number of the step that it is in. */
  private shown({ step }: { readonly step: string }): ShownStep {
    const [outermost = ""] = step.split(/[/[]/, 1);
    return { path: step, heading: `[Step ${this.positions.get(outermost)}/${this.positions.size}] ${step}` };
  }
}

function outcomeOf(event: StepEnd, step: string, isNested: boolean, values: ValuePrinter): Block {
  switch (event.type) {
    case "step.succeeded": {
      const note = event.reused ? REUSE[event.reused] : formatDuration(event.durationMs);
      const isGroup = !SINGLE_STEPS.includes(event.kind);
      return {
        title: `✓ ${step}  ${note}`,
        body: isGroup && isNested ? undefined : values.linesOf(event.value, event.step),
        tone: "good",
        isRoutine: isNested && (isGroup || [event.value].flat().every(isFile)),
      };
    }
    case "step.skipped":
      return { title: `- ${step}  skipped: ${event.reason}`, tone: "quiet", isRoutine: isNested };
    case "step.failed":
      // The run may go on from a nested failure, and then nothing else would tell of it.
      return {
        title: `✗ ${step}  failed`,
        body: isNested ? [`${printable(event.error.message)}\n`] : undefined,
        tone: "bad",
      };
    case "step.canceled":
      return { title: `- ${step}  canceled`, tone: "quiet", isRoutine: isNested };
    case "step.paused":
      return {
        title: `- ${step}  ${event.error.code === "halted" ? "not started" : "paused"}`,
        tone: "quiet",
        isRoutine: isNested,
      };
  }
}
