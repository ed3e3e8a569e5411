import { ReplicateAgentError } from "@replicate-agent/engine";
import type { GraphRun, StepOutcome } from "@replicate-agent/engine/internal";
import { isNonSuccess } from "@replicate-agent/engine/internal";
import type { Verdict } from "@replicate-agent/engine/scheduler";
import type { Address, GraphShape } from "../workflows/schedule-remotely.js";
import { graphRunId, nodeId } from "../workflows/schedule-remotely.js";
import type { SharedRun } from "./shared-run.js";
import type { WaitingGraph } from "./suspended-node.js";
import { SuspendedNode } from "./suspended-node.js";

/**
 * One worker's copy of a pass. To run a node, it runs the engine's own code from the top of the workflow down to that
 * node. On the way, a graph that is closed takes its outcomes from the log. The graph that holds the node is left
 * suspended, so that its other nodes are found at once.
 */
export class RunReplica {
  private readonly top = new Map<number, SuspendedNode>();

  constructor(readonly shared: SharedRun) {}

  /**
   * Runs a node until it ends, or until it reaches a graph that is not closed. Calling it again for the same node
   * repeats no work.
   */
  async advance(address: Address): Promise<Verdict | GraphShape> {
    const { shared } = this;
    const { progress } = shared;
    const node = nodeId(address);
    const end = progress.endOf(node);
    if (end) return end.isHeld ? "held" : "settled";
    if (progress.hasEnded) return "settled";

    const enclosing = await this.enclosingGraph(address);
    const index = address.at(-1)?.[1] ?? 0;
    if (progress.entered.has(node)) await shared.settleEndedCalls();
    else if (enclosing?.graph.position.cancellation.halted.aborted) return "halt";

    const waiting = await this.runNode(address, enclosing);
    shared.run.cancellation.detached.throwIfAborted();
    if (waiting) return this.shapeOf(address, waiting);
    if (!enclosing) return "settled";

    enclosing.nodes.delete(index);
    const outcome = enclosing.graph.outcomes[index] as StepOutcome;
    shared.endNode(graphRunId(address.slice(0, -1), enclosing.key), index, outcome);
    return isNonSuccess(outcome) ? "held" : "settled";
  }

  /** Returns the graph that contains a node, with all of the graph's outcomes so far. */
  private async enclosingGraph(address: Address): Promise<WaitingGraph | undefined> {
    const [key] = address.at(-1) ?? [];
    if (key === undefined) return undefined;

    const parent = address.slice(0, -1);
    const waiting = await this.runNode(parent, await this.enclosingGraph(parent));
    if (waiting?.key !== key)
      throw new ReplicateAgentError("The workflow took another way on this worker than on the one before.", {
        code: "diverged",
      });
    waiting.loaded = this.load(graphRunId(parent, key), waiting.graph, waiting.loaded);
    return waiting;
  }

  /** Runs a node past its closed graphs, and returns the graph that the node then waits for, if any. */
  private async runNode(
    address: Address,
    enclosing: WaitingGraph | undefined,
  ): Promise<WaitingGraph | undefined> {
    const { progress, retriesElsewhere } = this.shared;
    const nodes = enclosing?.nodes ?? this.top;
    const index = address.at(-1)?.[1] ?? 0;
    const isClosed = (waiting: WaitingGraph | undefined): waiting is WaitingGraph =>
      waiting !== undefined && progress.closed.has(graphRunId(address, waiting.key));

    let node = nodes.get(index);
    // Resuming the suspended node might repeat a retry that another worker has already made. A node that starts
    // afresh skips that retry, as a resumed run does.
    if (!node || (enclosing && isClosed(node.waitingFor) && node.retriesAtStart !== retriesElsewhere)) {
      node = this.begin(address, enclosing?.graph);
      nodes.set(index, node);
    }
    for (;;) {
      const waiting = await node.nextStop;
      if (!isClosed(waiting)) return waiting;
      (waiting as WaitingGraph).resume();
    }
  }

  private begin(address: Address, enclosing: GraphRun | undefined): SuspendedNode {
    const { shared } = this;
    const node = nodeId(address);
    const index = address.at(-1)?.[1] as number;
    const isItem = enclosing !== undefined && stepsPerItem(enclosing) !== undefined;
    const isRepeat = shared.progress.entered.has(node);
    if (!isItem && !isRepeat) shared.append({ type: "pass.entered", node });

    const path =
      enclosing && "steps" in enclosing.nodes
        ? enclosing.position.prefix + enclosing.nodes.steps[index]?.id
        : "";
    if (isRepeat) shared.repeatedSteps.add(path);
    else shared.repeatedSteps.delete(path);

    return new SuspendedNode(shared.retriesElsewhere, (suspend) => {
      const scheduleGraph = async (graph: GraphRun): Promise<void> => {
        // The name of the graph's cancellation scope tells a step's attempts apart, and the prefix tells a loop's
        // rounds apart.
        const key =
          isItem || !enclosing ? "" : `${graph.position.cancellation.name} ${graph.position.prefix}`;
        await this.fill(graphRunId(address, key), graph, (await suspend(key, graph)).loaded);
        if (!enclosing) shared.mergeWorkerState();
      };
      const position = { ...(enclosing?.position ?? shared.root), scheduleGraph };
      return enclosing ? enclosing.runNode(position, index) : shared.runWorkflow(position);
    });
  }

  /**
   * Fills in the outcomes of a closed graph. An item has no log entry of its own, so its outcome is worked out from
   * the entries of its steps.
   */
  private async fill(id: string, graph: GraphRun, loaded: number): Promise<void> {
    this.load(id, graph, loaded);
    if (stepsPerItem(graph) === undefined) return;

    for (const index of graph.topology.keys()) {
      const steps = `${id}:${index}/`;
      const scheduleGraph = (inner: GraphRun): Promise<void> => this.fill(steps, inner, 0);
      if (this.shared.progress.endsIn(steps).length > 0)
        await graph.runNode({ ...graph.position, scheduleGraph }, index);
    }
  }

  private load(id: string, { outcomes }: GraphRun, from: number): number {
    const ends = this.shared.progress.endsIn(id);
    for (const { position, outcome } of ends.slice(from))
      outcomes[position] ??= this.shared.run.journal.decode(outcome) as StepOutcome;
    return ends.length;
  }

  private shapeOf(address: Address, { key, graph }: WaitingGraph): GraphShape {
    const { topology, limit } = graph;
    const chain = stepsPerItem(graph);
    const nodes = topology.some(({ parents }) => parents.length > 0)
      ? topology.map(({ parents }) => parents)
      : topology.length;
    return {
      key,
      nodes,
      limit,
      chain,
      known: this.shared.progress.known(graphRunId(address, key), topology.length, chain),
    };
  }
}

function stepsPerItem({ nodes }: GraphRun): number | undefined {
  return "stepsPerItem" in nodes ? nodes.stepsPerItem : undefined;
}
