import { messageOf } from "@replicate-agent/core";
import type { RunScope } from "../calls/scopes.js";
import { needsRecord } from "../journal/events/announced.js";
import type { History } from "../journal/history.js";
import type { Journal } from "../journal/journal.js";
import { byStaticPath } from "../journal/outline.js";
import type { Secrets } from "../values/secrets.js";
import type { RunEventBody } from "../workflow/running/events.js";
import type { Progress, StepProgress, StepState } from "../workflow/running/progress.js";
import { announcer, withLabels } from "./announcer.js";
import type { InnerControls } from "./types.js";

const STATE_AFTER: Partial<Record<RunEventBody["type"], StepState>> = {
  "step.started": "running",
  "step.succeeded": "done",
  "step.skipped": "skipped",
  "step.failed": "failed",
  "step.paused": "waiting",
  "step.canceled": "waiting",
  "approval.requested": "waiting",
};

/** Wraps a listener so that an error which it throws is only a warning. A faulty listener must not cost a paid call. */
export function safeListener<T>(
  name: string,
  listener: ((event: T) => void) | undefined,
): (event: T) => void {
  let warned = false;
  return (event) => {
    try {
      listener?.(event);
    } catch (error) {
      if (!warned) process.emitWarning(`${name} threw, and the work goes on: ${messageOf(error)}`);
      warned = true;
    }
  };
}

/** Makes the function that tells a run's listeners what happens, if it has any. */
export function emitterFor(
  run: string,
  history: History,
  secrets: Secrets,
  { onEvent, onProgress, noticesOnly }: InnerControls,
): RunScope["emit"] {
  if (!onEvent && !onProgress) return undefined;
  const announce = onEvent && withLabels(history, announcer(run, secrets, onEvent));
  const report = onProgress && safeListener("onProgress", onProgress);
  return (event) => {
    const progress = report && progressOf(run, history, event);
    if (progress) report(progress);
    if (noticesOnly && event.type !== "notice") return;
    if (event.type !== "state" && event.type !== "members") announce?.(event);
  };
}

/** Has the events that a listener is told journalled too, where they could not otherwise be replayed. */
export function withRecording(journal: Journal, controls: InnerControls): InnerControls {
  const { onEvent, noticesOnly } = controls;
  if (!onEvent || noticesOnly) return controls;
  return {
    ...controls,
    onEvent(event) {
      if (needsRecord(event, journal.history)) {
        const { run: _run, ...body } = event;
        journal.append({ type: "run.announced", event: body });
      }
      onEvent(event);
    },
  };
}

function progressOf(run: string, history: History, event: RunEventBody | StepProgress): Progress | undefined {
  switch (event.type) {
    case "state":
    case "members":
      return { ...event, run };
    case "run.started":
      return {
        type: "started",
        run,
        steps: [...byStaticPath(history.outline).keys()],
        cost: history.calls.cost(),
      };
    case "run.finished":
      return { type: "stopped", run };
    case "notice":
      return undefined;
    default: {
      const state = STATE_AFTER[event.type];
      return state && { type: "state", run, step: event.step, state };
    }
  }
}
