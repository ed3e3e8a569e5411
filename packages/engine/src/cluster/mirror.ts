import { ReplicateAgentError } from "@replicate-agent/core";
import { isStop, type RunContext, type Stage, type StepOutcome } from "../execution/position.js";
import type { Verdict } from "../execution/scheduler.js";
import { type Address, nodeId, type StageShape, stageId } from "./remote.js";
import type { SharedRun } from "./shared-run.js";
import { type Wait, Walker } from "./walker.js";

/**
 * One worker's copy of a pass. To run a node it runs the engine's own code from the top down to that node. On the
 * way, a stage that is closed takes its outcomes from the log, and the stage that holds the node is kept waiting,
 * so that its other nodes are found at once.
 */
export class Mirror {
  private readonly top = new Map<number, Walker>();

  constructor(readonly shared: SharedRun) {}

  /** Runs a node until it ends, or comes to a stage that is not closed. Asked again, it does nothing twice. */
  async advance(address: Address): Promise<Verdict | StageShape> {
    const { shared } = this;
    const { progress } = shared;
    const node = nodeId(address);
    const end = progress.endOf(node);
    if (end) return end.isHeld ? "held" : "settled";
    if (progress.hasEnded) return "settled";

    const around = await this.around(address);
    const position = address.at(-1)?.[1] ?? 0;
    if (progress.entered.has(node)) await shared.settleLost();
    else if (around?.stage.run.stops.isHalted) return "halt";
    const waiting = await this.walk(address, around);
    if (shared.run.stops.isDetached) throw shared.run.stops.detached.reason;
    if (waiting) return this.shapeOf(address, waiting);
    if (!around) return "settled";
    around.walkers.delete(position);
    const outcome = around.stage.outcomes[position] as StepOutcome;
    shared.leave(stageId(address.slice(0, -1), around.key), position, outcome);
    return isStop(outcome) ? "held" : "settled";
  }

  /** The stage that a node is in, with all its outcomes so far. */
  private async around(address: Address): Promise<Wait | undefined> {
    const [key] = address.at(-1) ?? [];
    if (key === undefined) return undefined;
    const above = address.slice(0, -1);
    const waiting = await this.walk(above, await this.around(above));
    if (waiting?.key !== key) {
      throw new ReplicateAgentError("The workflow took another way on this worker than on the one before.", {
        code: "diverged",
      });
    }
    waiting.loaded = this.load(stageId(above, key), waiting.stage, waiting.loaded);
    return waiting;
  }

  /** Takes a node's walker past the stages that are closed. */
  private async walk(address: Address, around: Wait | undefined): Promise<Wait | undefined> {
    const { progress, retriesElsewhere } = this.shared;
    const walkers = around?.walkers ?? this.top;
    const position = address.at(-1)?.[1] ?? 0;
    const isClosed = (waiting: Wait | undefined): waiting is Wait =>
      waiting !== undefined && progress.closed.has(stageId(address, waiting.key));
    let walker = walkers.get(position);
    // Going on might repeat a retry that another worker has made, which a new walker skips as a resume does.
    if (!walker || (around && isClosed(walker.at) && walker.stamp !== retriesElsewhere)) {
      walker = this.begin(address, around?.stage);
      walkers.set(position, walker);
    }
    for (;;) {
      const waiting = await walker.rest;
      if (!isClosed(waiting)) return waiting;
      (waiting as Wait).goOn();
    }
  }

  private begin(address: Address, around: Stage | undefined): Walker {
    const { shared } = this;
    const node = nodeId(address);
    const isItem = around?.chain !== undefined;
    let isRepeat = isItem || shared.progress.entered.has(node);
    if (!isRepeat) shared.append({ type: "pass.entered", node });
    return new Walker(shared.retriesElsewhere, (wait) => {
      const run: RunContext = {
        ...(around?.run ?? shared.run),
        emit(event) {
          if (isRepeat && event.type === "step.started") isRepeat = false;
          else shared.run.emit(event);
        },
        conduct: async (stage) => {
          // The name of its stops tells a step's attempts apart, and the prefix a loop's rounds.
          const key = isItem || !around ? "" : `${stage.run.stops.name} ${stage.run.prefix}`;
          await this.fill(stageId(address, key), stage, (await wait(key, stage)).loaded);
          if (!around) shared.gatherNotes();
        },
      };
      return around ? around.runNode(run, address.at(-1)?.[1] as number) : shared.finish(run);
    });
  }

  /** Gives a closed stage its outcomes. An item has no entry of its own, and is worked out from those of its steps. */
  private async fill(id: string, stage: Stage, loaded: number): Promise<void> {
    this.load(id, stage, loaded);
    if (stage.chain === undefined) return;
    for (const position of stage.topology.keys()) {
      const steps = `${id}:${position}/`;
      const conduct = (inner: Stage): Promise<void> => this.fill(steps, inner, 0);
      if (this.shared.progress.endsIn(steps).length > 0)
        await stage.runNode({ ...stage.run, conduct }, position);
    }
  }

  private load(id: string, { outcomes }: Stage, from: number): number {
    const ends = this.shared.progress.endsIn(id);
    for (const { position, outcome } of ends.slice(from))
      outcomes[position] ??= this.shared.run.journal.load(outcome) as StepOutcome;
    return ends.length;
  }

  private shapeOf(address: Address, { key, stage: { topology, limit, chain } }: Wait): StageShape {
    const nodes = topology.some(({ parents }) => parents.length > 0)
      ? topology.map(({ parents }) => parents)
      : topology.length;
    return {
      key,
      nodes,
      limit,
      chain,
      known: this.shared.progress.known(stageId(address, key), topology.length, chain),
    };
  }
}
