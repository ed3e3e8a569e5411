import { type RunDetail, type StepOutline, withoutIndexes } from "@replicate-agent/engine";
import { excerpt } from "../output/format.js";
import { type Html, html } from "./html.js";
import { labelOf } from "./page.js";

const NODE = { width: 200, height: 68 };
const PITCH = { x: 244, y: 82 };
/** The distance between two links that run above the steps. */
const LANE = 14;
const WORST_FIRST = ["failed", "unfinished", "succeeded", "skipped"];

/** How often each step has ended in each way, over rounds, items and rows. */
export class StepCounts {
  private readonly counts = new Map<string, Map<string, number>>();

  add({ steps }: RunDetail): this {
    for (const { id, status } of steps) {
      const counts = this.counts.get(withoutIndexes(id)) ?? new Map<string, number>();
      this.counts.set(withoutIndexes(id), counts.set(status, (counts.get(status) ?? 0) + 1));
    }
    return this;
  }

  /** The worst status at a place, and all of them in words. */
  at(place: string): { readonly status: string; readonly words: string } {
    const counts = this.counts.get(place);
    const seen = WORST_FIRST.filter((status) => counts?.has(status));
    const isBegun = !counts && [...this.counts.keys()].some((inner) => inner.startsWith(`${place}/`));
    const [status = isBegun ? "unfinished" : "pending"] = seen;
    const isOne = seen.length <= 1 && (counts?.get(status) ?? 1) === 1;
    return {
      status,
      words: isOne ? labelOf(status) : seen.map((each) => `${counts?.get(each)} ${labelOf(each)}`).join(", "),
    };
  }
}

/** The workflow from left to right, and under it what is inside each group. */
export function drawGraph(
  steps: readonly StepOutline[],
  counts: StepCounts,
  prefix: string = "",
  links: StepOutline["links"] = [],
): Html {
  const points = links.length > 0 ? inOneRow(steps, links.length) : layOut(steps);
  const arrows = links.map(({ from, to }, index) =>
    link(points.get(from) as Point, points.get(to) as Point, index),
  );
  const legend = links.map(({ from, to, label }) => html`<li>${from} → ${to}${label && `: ${label}`}</li>`);
  const farthest = (axis: "x" | "y"): number =>
    [...points.values()].reduce((most, point) => Math.max(most, point[axis]), 0);
  const edges = steps.flatMap(({ id, parents }) =>
    parents.map((parent) => edge(points.get(parent) as Point, points.get(id) as Point)),
  );
  const nodes = steps.map(({ id, label }) => {
    const { x, y } = points.get(id) as Point;
    const { status, words } = counts.at(prefix + id);
    return html`<g class="node ${status}" transform="translate(${x} ${y})"><title>${id}: ${label}, ${words}</title>
      <rect width="${NODE.width}" height="${NODE.height}" rx="10"/><text x="14" y="22" class="name">${excerpt(id, 20)}</text>
      <text x="14" y="39" class="label">${excerpt(label.replace(/^[^/]*\//, ""), 25)}</text><text x="14" y="57" class="state">${excerpt(words, 24)}</text></g>`;
  });
  const inner = steps.map(
    (step) => step.steps && drawGraph(step.steps, counts, `${prefix}${step.id}/`, step.links),
  );
  const name = prefix ? `Inside ${prefix.slice(0, -1)}` : "Graph";
  return html`${prefix !== "" && html`<p class="quiet">${name}</p>`}<div class="graph" tabindex="0" role="group" aria-label="${name}">
    <svg width="${farthest("x") + NODE.width + 2}" height="${farthest("y") + NODE.height + 10}">${edges}${arrows}${nodes}</svg></div>${links.length > 0 && html`<ul class="quiet links">${legend}</ul>`}${inner}`;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

/** Each step is one column to the right of its farthest parent. */
function layOut(steps: readonly StepOutline[]): Map<string, Point> {
  const columns = new Map<string, number>();
  for (let left = steps; left.length > 0; left = left.filter(({ id }) => !columns.has(id))) {
    for (const { id, parents } of left) {
      if (parents.every((parent) => columns.has(parent)))
        columns.set(
          id,
          parents.reduce((most, parent) => Math.max(most, (columns.get(parent) as number) + 1), 0),
        );
    }
  }
  const heights: number[] = [];
  return new Map(
    Array.from(columns, ([id, column]) => {
      const row = heights[column] ?? 0;
      heights[column] = row + 1;
      return [id, { x: 1 + column * PITCH.x, y: 1 + row * PITCH.y }];
    }),
  );
}

/** An edge that skips a column bends through the gap under a row, so that it is not hidden behind a step. */
function edge(from: Point, to: Point): Html {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x, to.y + NODE.height / 2];
  const gap = PITCH.x - NODE.width;
  const curve = (xa: number, ya: number, xb: number, yb: number): string =>
    `C${xa + gap / 2} ${ya} ${xb - gap / 2} ${yb} ${xb} ${yb}`;
  const lane = Math.min(y1, y2) + PITCH.y / 2;
  const line =
    x2 - x1 > gap
      ? `${curve(x1, y1, x1 + gap, lane)}H${x2 - gap}${curve(x2 - gap, lane, x2, y2)}`
      : curve(x1, y1, x2, y2);
  return html`<path class="edge" d="M${x1} ${y1}${line}m-6 -4l6 4l-6 4"/>`;
}

/** Steps that are joined by links stand in the order in which they are declared, under a lane for each link. */
function inOneRow(steps: readonly StepOutline[], lanes: number): Map<string, Point> {
  return new Map(steps.map(({ id }, column) => [id, { x: 1 + column * PITCH.x, y: (lanes + 1) * LANE }]));
}

/** A link to the next step is straight. Any other rises from its first step, runs along its own lane, and comes down on its second. */
function link(from: Point, to: Point, index: number): Html {
  if (to.x - from.x === PITCH.x) return html`<g class="link">${edge(from, to)}</g>`;
  const shift = (index % 6) * LANE;
  const [x1, x2] = [from.x + NODE.width - LANE - shift, to.x + LANE + shift];
  return html`<g class="link"><path class="edge" d="M${x1} ${from.y}V${from.y - (index + 1) * LANE}H${x2}V${to.y}m-4 -6l4 6l4 -6"/></g>`;
}
