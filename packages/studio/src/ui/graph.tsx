import type { GraphStep } from "@replicate-agent/server";
import { type ReactNode, useId, useMemo } from "react";
import { layOut, type PlacedEdge, type PlacedStep } from "./graph-layout.js";
import { Scroller } from "./layout.js";
import type { Status } from "./status.js";
import { useWidth } from "./use-width.js";

/** Below this width, a graph that does not fit runs down the page. Above it, the graph scrolls sideways. */
const NARROW = 700;
/** The width of the border and padding around a graph. */
const FRAME = 34;

export interface StepState {
  readonly status: Status;
  /** Such as "3 done, 1 failed". */
  readonly summary: string;
  readonly href: string | undefined;
}

export function WorkflowGraph({
  steps,
  stateOf,
}: {
  steps: readonly GraphStep[];
  stateOf?(path: string): StepState;
}): ReactNode {
  const [ref, room] = useWidth();
  const arrow = useId();
  const across = useMemo(() => layOut(steps, "LR"), [steps]);
  const isDown = room < NARROW && across.width + FRAME > room;
  const { width, height, ...drawing } = useMemo(
    () => (isDown ? layOut(steps, "TB") : across),
    [steps, isDown, across],
  );

  return (
    <div ref={ref}>
      <Scroller label="The workflow's graph" className="graph">
        <div style={{ width, height }}>
          {drawing.steps.map((placed) => (
            <Node
              key={`${placed.path} ${placed.x} ${placed.y}`}
              placed={placed}
              state={stateOf?.(placed.path)}
            />
          ))}
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id={arrow}
              viewBox="0 0 8 8"
              refX={8}
              refY={4}
              markerWidth={6}
              markerHeight={6}
              orient="auto"
            >
              <polygon points="0,0 8,4 0,8" />
            </marker>
            {drawing.edges.map((edge) => (
              <path
                key={curveOf(edge)}
                d={curveOf(edge)}
                className={edge.link && "link"}
                markerEnd={`url(#${arrow})`}
              />
            ))}
          </svg>
          {drawing.edges.map(
            ({ link }) =>
              link?.label && (
                <span
                  key={`${link.x} ${link.y}`}
                  className="edge-label"
                  title={link.label}
                  style={{ left: link.x, top: link.y }}
                >
                  {link.label}
                </span>
              ),
          )}
        </div>
      </Scroller>
    </div>
  );
}

function Node({
  placed: { step, x, y, width, height },
  state,
}: {
  placed: PlacedStep;
  state: StepState | undefined;
}): ReactNode {
  const Label = state?.href ? "a" : "span";
  const what = step.kind === "call" ? step.label : step.kind;
  return (
    <div
      className={`node ${step.steps?.length ? "group" : ""} ${state?.status ?? ""}`}
      style={{ left: x, top: y, width, height }}
    >
      <Label href={state?.href} title={`${step.id}: ${what}`}>
        <b>{step.id}</b>
        <small>{state ? `${state.summary} · ${what}` : what}</small>
      </Label>
    </div>
  );
}

/** Rounds each corner of an edge. */
function curveOf({ points }: PlacedEdge): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x},${y}`;
      return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
    })
    .join(" ");
}
