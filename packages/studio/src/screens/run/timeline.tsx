import type { Run } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { stepName } from "../../data/steps.js";
import { duration } from "../../ui/format.js";
import { Some } from "../../ui/layout.js";

/** A gap in which nothing ran, as while a person decides, is drawn no longer than this. */
const MAX_GAP_MS = 2000;

interface Span {
  readonly start: number;
  readonly end: number;
  readonly status: string;
}

/** A lane for each step, with a bar for each of its attempts. */
export function Timeline({ run }: { run: Run }): ReactNode {
  const now = run.status === "running" ? Date.now() : run.updatedAt;
  const lanes = run.steps
    .map(({ id, calls, endedAt, durationMs, status, take }) => {
      const spans = calls.map(
        ({ startedAt, endedAt = now, status }): Span => ({
          start: startedAt,
          end: Math.max(startedAt, endedAt),
          status: status === "open" ? "running" : status,
        }),
      );
      const isTool = spans.length === 0 && take !== undefined && endedAt !== undefined;
      return { id, spans: isTool ? [{ start: endedAt - (durationMs ?? 0), end: endedAt, status }] : spans };
    })
    .filter(({ spans }) => spans.length > 0);
  if (lanes.length === 0) return <p className="quiet">No call has been made yet.</p>;

  const { offsets, length, hasGaps } = withoutGaps(lanes.flatMap(({ spans }) => spans));
  const percent = (ms: number): string => `${(100 * ms) / Math.max(1, length)}%`;
  return (
    <div className="panel">
      <Some of={lanes} first={30}>
        {(shown) => (
          <ol className="timeline">
            {shown.map(({ id, spans }) => (
              <li key={id}>
                <span>{stepName(id)}</span>
                <span className="track">
                  {Object.entries(spans).map(([attempt, span]) => (
                    <i
                      key={attempt}
                      className={span.status}
                      style={{ left: percent(offsets.get(span) ?? 0), width: percent(span.end - span.start) }}
                    />
                  ))}
                </span>
                <span className="quiet">
                  {duration(spans.reduce((sum, { start, end }) => sum + end - start, 0))}
                </span>
              </li>
            ))}
          </ol>
        )}
      </Some>
      {hasGaps && <p className="quiet">The times in which nothing ran are shortened.</p>}
    </div>
  );
}

function withoutGaps(spans: readonly Span[]): {
  offsets: Map<Span, number>;
  length: number;
  hasGaps: boolean;
} {
  const ordered = spans.toSorted((a, b) => a.start - b.start);
  const offsets = new Map<Span, number>();
  const first = ordered[0]?.start ?? 0;
  let [end, skipped] = [first, 0];
  for (const span of ordered) {
    skipped += Math.max(0, span.start - end - MAX_GAP_MS);
    offsets.set(span, span.start - first - skipped);
    end = Math.max(end, span.end);
  }
  return { offsets, length: end - first - skipped, hasGaps: skipped > 0 };
}
