import { messageOf } from "@replicate-agent/core";
import type { RunScope } from "../calls/scopes.js";
import { labelsAt } from "../journal/cells.js";
import type { History } from "../journal/history.js";
import { Mask } from "../values/mask.js";
import type { Secrets } from "../values/secrets.js";
import type { RunEvent, RunEventBody } from "../workflow/running/events.js";

const LONG_TEXT = 1_000_000;

/** Adds to each event of a step in a matrix the labels of its cell. */
export function withLabels(
  history: History,
  emit: (event: RunEventBody) => void,
): (event: RunEventBody) => void {
  return (event) => {
    const labels = "step" in event && event.type !== "notice" && labelsAt(history, event.step);
    emit(labels ? { ...event, labels } : event);
  };
}

/** Gives a run's events to its listener, with secrets hidden. */
export function announcer(
  run: string,
  secrets: Secrets,
  onEvent: (event: RunEvent) => void,
): (event: RunEventBody) => void {
  const mask = new Mask();
  const show = <T>(value: T): T => mask.apply(secrets.hide(value));
  let warned = false;
  const send = (event: RunEventBody): void => {
    try {
      onEvent(shownEvent(Object.assign({ type: event.type, run }, event), show));
    } catch (error) {
      // A faulty listener must not cost a paid call.
      if (!warned) process.emitWarning(`onEvent threw, and the run goes on: ${messageOf(error)}`);
      warned = true;
    }
  };
  // A secret may be split between chunks, so text that could be the start of a secret is held back until the next
  // chunk.
  const heldBack = new Map<string, string>();
  return (event) => {
    if (!("step" in event) || event.step === undefined || event.type === "notice") return send(event);
    const { step } = event;
    const before = heldBack.get(step) ?? "";
    heldBack.delete(step);

    if (event.type !== "step.chunk") {
      if (before && event.type === "step.succeeded") send({ type: "step.chunk", step, text: before });
      return send(event);
    }

    const text = secrets.hide(before + event.text);
    const safe = secrets.safeLength(text);
    if (safe < text.length) heldBack.set(step, text.slice(safe));
    if (safe > 0) send({ ...event, text: text.slice(0, safe) });
  };
}

type Show = <T>(value: T) => T;

function shownEvent(event: RunEvent, show: Show): RunEvent {
  if (event.type === "step.succeeded") return shownResult(event, show);
  if (event.type !== "run.finished") return show(event);
  const steps = event.steps.map((step) => shownResult(step, show));
  return { ...show({ ...event, steps: [], output: null }), steps, output: shownResult(event.output, show) };
}

/** Searching a group's text for secrets copies all its members, so a long text is searched only if it is read. */
function shownResult<Result extends { readonly text: string }>(result: Result, show: Show): Result {
  if (result.text.length < LONG_TEXT) return show(result);
  return Object.defineProperty(show({ ...result, text: "" }), "text", { get: () => show(result.text) });
}

/** Makes the function that gives each notice to a run's listener once. */
export function noticeGiver(emit: RunScope["emit"], seen: Set<string> = new Set()): RunScope["notice"] {
  return (message, step) => {
    if (seen.has(message)) return;
    seen.add(message);
    emit?.({ type: "notice", message, step });
  };
}
