import { decode } from "../../values/codec.js";
import { Mask } from "../../values/mask.js";
import type { ReportedKind, RunEventBody, SequencedEvent } from "../../workflow/running/events.js";
import { labelsAt } from "../cells.js";
import { History } from "../history.js";
import { requestIn } from "../questions.js";
import type { JournalRecord, StepRestored, StepSucceeded } from "../records.js";
import { withoutIndexes } from "../step-path.js";
import type { NewRun } from "../store.js";
import { storedResult, textOfStep } from "../stored-result.js";

/** The events that end a step's turn in a pass. */
export const STEP_ENDS: readonly RunEventBody["type"][] = [
  "step.succeeded",
  "step.skipped",
  "step.failed",
  "step.paused",
  "step.canceled",
];

/**
 * A run's events, as a pure fold of its records. Every process therefore gives the same events the same numbers,
 * however the records reach it. A step that a later pass only replays has no second event.
 */
export class EventLog {
  readonly history: History = new History();
  /** The number of the latest event. */
  seq = 0;
  /** The paths of the steps that have started and not ended. */
  readonly activeSteps: Set<string> = new Set();
  private readonly cachedSteps = new Set<string>();
  private readonly mask = new Mask();

  constructor(
    private readonly run: NewRun,
    private readonly filesDir: string | undefined,
  ) {}

  /** Folds the next records, and gives their events one at a time, since each may hold a large value. */
  *add(records: readonly JournalRecord[]): Generator<SequencedEvent> {
    for (const [index, record] of records.entries()) {
      // An earlier release wrote a pass's outline after its start.
      const next = records[index + 1];
      if (record.type === "run.started" && next?.type === "run.outlined") this.history.apply(next);
      this.history.apply(record);

      const body = this.eventOf(record);
      if (!body) continue;
      if (body.type === "step.started") this.activeSteps.add(body.step);
      else if (STEP_ENDS.includes(body.type) && "step" in body) this.activeSteps.delete(body.step as string);
      else if (body.type === "run.started" || body.type === "run.finished") this.activeSteps.clear();

      this.seq += 1;
      const labels = "step" in body && body.type !== "notice" && labelsAt(this.history, body.step);
      const place = { type: body.type, run: this.run.id, seq: this.seq, at: record.at };
      yield Object.assign(place, this.mask.apply(body), labels && { labels });
    }
  }

  private eventOf(record: JournalRecord): RunEventBody | undefined {
    const { run, history, filesDir } = this;
    switch (record.type) {
      case "run.started":
        return {
          type: "run.started",
          workflow: run.workflow,
          input: decode(history.created?.input ?? null, filesDir),
          steps: history.outline.map(({ id }) => id),
          offline: run.offline,
          resumed: history.passes > 1,
        };
      case "run.announced":
        return this.unlessActive(record.event);
      case "call.intended":
        // A run that had no listener announced nothing, but its calls still show that their steps have started.
        return this.unlessActive({
          type: "step.started",
          step: record.step,
          kind: "call",
          agent: record.agent,
        });
      case "call.cached":
        this.cachedSteps.add(record.step);
        return undefined;
      case "step.routed":
        return { type: "step.routed", step: record.step, agent: record.agent, reason: record.reason };
      case "approval.requested":
        return { type: "approval.requested", ...requestIn(record, filesDir) };
      case "step.decided":
      case "step.restored":
        if (record.skip !== undefined)
          return { type: "step.skipped", step: record.step, reason: record.skip };
        return record.type === "step.restored" ? this.successOf(record) : undefined;
      case "step.succeeded":
        return this.successOf(record);
      case "step.failed":
        return { type: "step.failed", step: record.step, error: record.error };
      case "run.finished":
        return { type: "run.finished", ...storedResult(run, history, filesDir) };
      default:
        return undefined;
    }
  }

  private unlessActive(event: RunEventBody): RunEventBody | undefined {
    return event.type === "step.started" && this.activeSteps.has(event.step) ? undefined : event;
  }

  private successOf(record: StepSucceeded | StepRestored): RunEventBody {
    const { step } = record;
    const outline = this.history.outlineSteps.get(withoutIndexes(step));
    const value = decode(record.value ?? null, this.filesDir);
    const reused = record.type === "step.restored" ? "checkpoint" : this.cachedSteps.delete(step) && "cache";
    return {
      type: "step.succeeded",
      step,
      kind: (outline?.kind ?? "call") as ReportedKind,
      value,
      text: textOfStep(value, outline),
      durationMs: "ms" in record ? record.ms : 0,
      ...(reused && { reused }),
    };
  }
}
