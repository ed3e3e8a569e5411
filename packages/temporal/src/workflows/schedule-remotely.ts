import type { Topology, Verdict } from "@replicate-agent/engine/scheduler";
import { schedule } from "@replicate-agent/engine/scheduler";

/** The way from the whole run, which is `[]`, to one node: at each level, a stage and a position in it. */
export type Address = readonly (readonly [graphKey: string, index: number])[];

/** A stage without its values. */
export interface GraphShape {
  /** Tells it from the other stages of its node, such as a loop's other rounds. */
  readonly key: string;
  /** Each node's parents, or, where they have none, how many nodes there are. */
  readonly nodes: readonly (readonly number[])[] | number;
  readonly limit?: number | undefined;
  /** Set if each node is a chain of this many steps, in a stage whose key is empty. */
  readonly chain?: number | undefined;
  /** A letter for each position: `s` if it has settled, `h` if it is held, and a space if it is still to run. */
  readonly known: string;
}

/** The processes that hold a run's values. */
export interface Workers {
  /** The most nodes that they work on at once. */
  readonly concurrency: number;
  /** Runs a node until it ends, or comes to a stage that is not closed. */
  advance(address: Address): Promise<Verdict | GraphShape>;
  /** No more of this stage's nodes will run. */
  close(graphId: string): Promise<void>;
}

export function nodeId(address: Address): string {
  return address.map(([key, index]) => `/${key}:${index}`).join("");
}

export function graphRunId(address: Address, key: string): string {
  return `${nodeId(address)}/${key}`;
}

/** Takes a node to its end, and schedules each stage that it comes to on the way. */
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
    // Items that have begun are finished first, so that few are ever half done.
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
  // A failure only holds the steps after it, so a halt has come from outside the item.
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
