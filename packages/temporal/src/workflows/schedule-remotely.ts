import type { Topology, Verdict } from "@replicate-agent/engine/scheduler";
import { schedule } from "@replicate-agent/engine/scheduler";

/**
 * The path from the whole run, which is `[]`, to one node. Each level is the key of a graph run and a node's index in
 * that graph. A graph run is one execution of a graph, such as one round of a loop.
 */
export type Address = readonly (readonly [graphKey: string, index: number])[];

/** What the workflow needs to schedule a graph run: its structure, without any values. */
export interface GraphShape {
  /** Distinguishes this graph run from the others of the same node, such as a loop's other rounds. */
  readonly key: string;
  /** The parents of each node, or just the number of nodes if no node has a parent. */
  readonly nodes: readonly (readonly number[])[] | number;
  readonly limit?: number | undefined;
  /** If it is set, each node is a chain of this many steps, which form a graph run with an empty key. */
  readonly chain?: number | undefined;
  /** One letter for each node: `s` if the node has settled, `h` if it is held, and a space if it has yet to run. */
  readonly known: string;
}

/** The processes that hold a run's values. */
export interface Workers {
  /** The most nodes that the workers run at once. */
  readonly concurrency: number;
  /** Runs a node until it ends, or until it reaches a graph run that is not closed. */
  advance(address: Address): Promise<Verdict | GraphShape>;
  /** Records that no more nodes of this graph run will run. */
  close(graphId: string): Promise<void>;
}

export function nodeId(address: Address): string {
  return address.map(([key, index]) => `/${key}:${index}`).join("");
}

export function graphRunId(address: Address, key: string): string {
  return `${nodeId(address)}/${key}`;
}

/** Runs a node to its end, and schedules each graph run that the node reaches on the way. */
export async function scheduleRemotely(workers: Workers, address: Address = []): Promise<Verdict> {
  for (;;) {
    const reply = await workers.advance(address);
    if (typeof reply === "string") return reply;
    const { key, nodes, chain, known, limit = Infinity } = reply;
    const runNode = async (index: number): Promise<Verdict> => {
      if (known[index] === "s") return "settled";
      if (known[index] === "h") return "held";
      const node: Address = [...address, [key, index]];
      return chain === undefined ? scheduleRemotely(workers, node) : scheduleItem(workers, node, chain);
    };
    // The limit makes started items finish before new items start, so that few items are ever half done.
    await schedule(topologyOf(nodes), runNode, Math.min(limit, workers.concurrency));
    await workers.close(graphRunId(address, key));
  }
}

async function scheduleItem(workers: Workers, item: Address, steps: number): Promise<Verdict> {
  let isHalted = false;
  const chain = Array.from({ length: steps }, (_, index) => (index === 0 ? [] : [index - 1]));
  await schedule(topologyOf(chain), async (index) => {
    const verdict = await scheduleRemotely(workers, [...item, ["", index]]);
    isHalted ||= verdict === "halt";
    return verdict;
  });
  // A failed step only holds back the steps after it, so a halt must have come from outside the item.
  return isHalted ? "halt" : "settled";
}

function topologyOf(nodes: GraphShape["nodes"]): Topology {
  const lists = typeof nodes === "number" ? Array.from({ length: nodes }, () => []) : nodes;
  const topology = lists.map((parents) => ({ parents, children: [] as number[] }));
  topology.forEach(({ parents }, index) => {
    for (const parent of parents) topology[parent]?.children.push(index);
  });
  return topology;
}
