import { setOwn } from "@replicate-agent/core";
import type { Flow } from "./expression-scope.js";

/** What arrives over a step's edges, as one flow. A join is keyed by parent, with `None` for an edge that is dead. */
export function mergeFlows(
  edges: readonly { readonly from: string }[],
  flows: readonly (Flow | undefined)[],
): Flow {
  if (edges.length === 1) return flows[0] ?? { value: null, fromPerson: false };
  const value = {};
  const members: unknown[] = [];
  edges.forEach(({ from }, index) => {
    const flow = flows[index];
    setOwn(value, from, flow?.value ?? null);
    for (const member of flow ? (flow.members ?? [flow.value]) : []) members.push(member);
  });
  return { value, fromPerson: flows.every((flow) => flow?.fromPerson ?? true), members };
}
