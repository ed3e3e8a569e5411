import type { Flow } from "./scope.js";

/** What arrives over a step's edges, as one flow. A join is keyed by parent, with `None` for an edge that is dead. */
export function mergeFlows(
  edges: readonly { readonly from: string }[],
  flows: readonly (Flow | undefined)[],
): Flow {
  if (edges.length === 1) return flows[0] ?? { value: null, fromPerson: false };
  return {
    value: Object.fromEntries(edges.map(({ from }, index) => [from, flows[index]?.value ?? null])),
    fromPerson: flows.every((flow) => flow?.fromPerson ?? true),
    members: flows.flatMap((flow) => (flow ? (flow.members ?? [flow.value]) : [])),
  };
}
