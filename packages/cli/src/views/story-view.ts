import { defaultWorkflowRegistry } from "@replicate-agent/engine";
import { count, excerpt, formatCost, formatDuration, formatValue } from "../output/format.js";
import type { Output } from "../output/output.js";
import type { Block, Layout } from "./layout.js";
import type { EventOf, Finished, RunView } from "./view.js";

type StepEnd = EventOf<"step.succeeded" | "step.skipped" | "step.failed" | "step.paused" | "step.canceled">;

const INPUT_LENGTH = 300;
const REUSE = { journal: "already done", cache: "from the cache", checkpoint: "from a checkpoint" };

/** Tells a run to people. It chooses the words, and the layout places them. */
export class StoryView implements RunView {
  private positions = new Map<string, number>();
  private computesOutput = false;
  private startedAt = 0;

  constructor(
    private readonly output: Output,
    private readonly layout: Layout,
  ) {}

  show(event: Parameters<RunView["show"]>[0]): void {
    if (event.type === "run.started") this.begin(event);
    else if (event.type === "notice") this.output.notice(event.message);
    else if (event.type === "step.routed")
      this.output.notice(`${event.step} goes to ${event.agent}, ${event.reason}.`);
    else if (event.type === "approval.requested") this.output.notice(`${event.step} asks: ${event.message}`);
    else if (event.type === "step.started") this.layout.stepStarted(this.heading(event));
    else if (event.type === "step.chunk") this.layout.stepText(this.heading(event), event.text);
    else if (event.type === "step.retrying") {
      this.output.notice(`${event.step} failed, and ${event.agent} is tried next: ${event.error.message}`);
      this.layout.stepStarted(this.heading(event));
    } else this.layout.stepEnded(this.heading(event), outcomeOf(event));
  }

  finish({ id, status, output, files, cost, offline }: Finished): void {
    if (status === "succeeded" && this.computesOutput)
      this.layout.block({ title: "Result", body: formatValue(output.value), tone: "plain" });
    this.layout.close();
    for (const file of files) this.output.print(`File: ${file}`);
    this.output.print(`Cost: ${formatCost(cost, offline)}`);
    const time = formatDuration(performance.now() - this.startedAt);
    this.output.print(`Run:  ${id} ${status} after ${time}`, this.output.colors.bold);
  }

  close(): void {
    this.layout.close();
  }

  private begin({ run, workflow, steps, input, offline, resumed }: EventOf<"run.started">): void {
    this.positions = new Map(steps.map((step, index) => [step, index + 1]));
    this.computesOutput = defaultWorkflowRegistry.get(workflow)?.output !== undefined;
    this.startedAt = performance.now();
    const lines = [
      `Workflow: ${workflow}  (${count(steps.length, "step")})`,
      `Input: ${excerpt(formatValue(input, 0), INPUT_LENGTH)}`,
      `Run: ${run}${resumed ? " (resumed)" : ""}`,
      ...(offline ? ["Offline: models give placeholders, and nothing is spent."] : []),
    ];
    this.layout.block({ title: "Running Workflow", body: lines.join("\n"), tone: "plain" });
  }

  private heading({ step }: { readonly step: string }): string {
    return `[Step ${this.positions.get(step)}/${this.positions.size}] ${step}`;
  }
}

function outcomeOf(event: StepEnd): Block {
  const { step } = event;
  switch (event.type) {
    case "step.succeeded": {
      const note = event.reused ? REUSE[event.reused] : formatDuration(event.durationMs);
      return { title: `✓ ${step}  ${note}`, body: formatValue(event.value), tone: "good" };
    }
    case "step.skipped":
      return { title: `- ${step}  skipped: ${event.reason}`, tone: "quiet" };
    case "step.failed":
      return { title: `✗ ${step}  failed`, tone: "bad" };
    case "step.canceled":
      return { title: `- ${step}  canceled`, tone: "quiet" };
    case "step.paused":
      return {
        title: `- ${step}  ${event.error.code === "halted" ? "not started" : "paused"}`,
        tone: "quiet",
      };
  }
}
