import type { StepDetail } from "@replicate-agent/engine";
import { formatDuration } from "../output/format.js";
import { type Html, html } from "./html.js";
import { labelOf } from "./page.js";

/** A longer time in which nothing ran, as between a pause and its resume, is left out. */
const MAX_IDLE_MS = 1000;

interface Span {
  readonly status: string;
  readonly start: number;
  readonly ms: number;
}

/** A lane for each step, with a bar for each of its attempts. */
export function drawTimeline(steps: readonly StepDetail[]): Html | false {
  const lanes = steps
    .map((step) => ({ id: step.id, spans: spansOf(step) }))
    .filter(({ spans }) => spans.length > 0)
    .sort((a, b) => (a.spans[0]?.start ?? 0) - (b.spans[0]?.start ?? 0));
  const { offsets, total, hasGaps } = layOutSpans(lanes.flatMap(({ spans }) => spans));
  const percent = (ms: number): string => ((100 * ms) / Math.max(total, 1)).toFixed(2);
  const bar = (span: Span): Html =>
    html`<i class="${span.status}" title="${labelOf(span.status)}, ${formatDuration(span.ms)}"
      style="left:${percent(offsets.get(span) ?? 0)}%;width:${percent(span.ms)}%"></i>`;
  const rows = lanes.map(({ id, spans }) => {
    const ms = spans.reduce((sum, span) => sum + span.ms, 0);
    return html`<span>${id}</span><span class="lane">${spans.map(bar)}</span><span class="quiet">${formatDuration(ms)}</span>`;
  });
  const gaps = hasGaps && ", without the time in which nothing ran";
  return (
    lanes.length > 0 &&
    html`<h2>Timeline <small>${formatDuration(total)}${gaps}</small></h2><div class="timeline panel">${rows}</div>`
  );
}

function spansOf({ calls, status, endedAt, durationMs = 0 }: StepDetail): Span[] {
  if (calls.length > 0)
    return calls.map((call) => ({
      status: call.status,
      start: call.startedAt,
      ms: (call.endedAt ?? call.startedAt) - call.startedAt,
    }));
  return endedAt === undefined ? [] : [{ status, start: endedAt - durationMs, ms: durationMs }];
}

function layOutSpans(spans: readonly Span[]): {
  offsets: Map<Span, number>;
  total: number;
  hasGaps: boolean;
} {
  const sorted = spans.toSorted((a, b) => a.start - b.start);
  const first = sorted[0]?.start ?? 0;
  const offsets = new Map<Span, number>();
  let [origin, end] = [first, first];
  for (const span of sorted) {
    if (span.start - end > MAX_IDLE_MS) origin += span.start - end;
    offsets.set(span, span.start - origin);
    end = Math.max(end, span.start + span.ms);
  }
  return { offsets, total: end - origin, hasGaps: origin > first };
}
