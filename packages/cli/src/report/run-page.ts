import type { RunDetail } from "@replicate-agent/engine";
import { formatCost, formatTime } from "../output/format.js";
import { showCells } from "./cells.js";
import { drawGraph, StepCounts } from "./graph.js";
import { type Html, html } from "./html.js";
import { embedded, type Locate, linkedFrom } from "./media.js";
import { badge, figures, offlineNote, page } from "./page.js";
import { showQuestion } from "./question.js";
import { showStep } from "./steps.js";
import { drawTimeline } from "./timeline.js";
import { showValue } from "./value.js";

/** With more steps than this, only those that failed are unfolded. */
const MAX_UNFOLDED = 8;

/** The report of one run, for a page in `dir`. It needs only the journal. */
export function runPage(run: RunDetail, dir: string): Iterable<string> {
  const { workflow, id, status, offline, cost, steps, createdAt } = run;
  const calls = steps.reduce((sum, step) => sum + step.calls.length, 0);
  const header = html`<header><div><p class="quiet">Run ${id} · ${formatTime(createdAt)}</p><h1>${workflow} ${badge(status)}</h1></div>
    ${figures({ Steps: steps.length, Calls: calls, [offline ? "Forecast" : "Cost"]: formatCost(cost) })}</header>
    ${offlineNote(offline)}`;
  function* body(): Generator<Html> {
    yield header;
    yield* showRunDetail(run, embedded(linkedFrom(dir)));
  }
  return page(`${workflow} · run ${id}`, body());
}

/** Gives the run as a whole, and then each of its steps. */
export function* showRunDetail(run: RunDetail, locate: Locate): Generator<Html> {
  const { id, input, output, error, approvals, outline, steps } = run;
  const values = new Map(steps.map((step) => [step.id, step.value]));
  const questions = approvals.map((request) => showQuestion(id, request, values, locate));
  const isAsking = error?.code === "awaiting_approval";
  yield html`${error && !isAsking && html`<p class="note ${run.status}">${error.step && `${error.step}: `}${error.message}</p>`}${questions}
    <div class="pair panel"><section><h3>Input</h3>${showValue(input, locate, "Input")}</section>
    ${output !== undefined && html`<section><h3>Output</h3>${showValue(output, locate, "Output")}</section>`}</div>
    ${steps.map((step) => showCells(step, locate))}<h2>Graph</h2>${drawGraph(outline, new StepCounts().add(run))}${drawTimeline(steps)}
    <h2>Steps</h2>`;
  for (const step of steps) yield showStep(step, locate, steps.length <= MAX_UNFOLDED);
}
