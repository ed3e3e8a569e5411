import type { AgentMetadata } from "@replicate-agent/core";
import type { RunStore } from "../../journal/store.js";
import { hashOf } from "../../values/hash.js";
import { toUsd } from "../../values/money.js";
import type { Optimize } from "../../workflow/declaration.js";
import { type Choice, choose } from "./choose.js";
import { type AgentRecord, type Belief, beliefAbout, type Observation, withObservation } from "./record.js";

/** Picks among agents, and keeps what it learns of them in the store. Offline and real calls are kept apart. */
export class Router {
  constructor(
    private readonly store: RunStore,
    private readonly isOffline: () => boolean,
  ) {}

  /** @param expected The nanodollars that a call of each is expected to cost, for an agent that has no figure of its own. */
  async beliefs(
    agents: readonly AgentMetadata[],
    expected: readonly (number | undefined)[] = [],
  ): Promise<Belief[]> {
    const records = await Promise.all(agents.map((agent) => this.store.learnt(this.keyOf(agent))));
    return agents.map((agent, index) => {
      const nanos = expected[index];
      const estimatedCost = agent.estimatedCost ?? agent.price?.perOutput ?? (nanos && toUsd(nanos));
      return beliefAbout({ ...agent, estimatedCost }, records[index] as AgentRecord | undefined, Date.now());
    });
  }

  /** Chooses an agent. The choice is deterministic: the same step with the same statistics gets the same agent. */
  async choose(
    agents: readonly AgentMetadata[],
    optimize: Optimize,
    step: string,
    expected?: readonly (number | undefined)[],
  ): Promise<Choice> {
    const beliefs = await this.beliefs(agents, expected);
    const seed = Buffer.from(hashOf([step, beliefs.map(({ calls }) => calls)]), "base64url");
    return choose(beliefs, optimize, seed.readUInt32BE() / 2 ** 32);
  }

  /** Adds a call to the agent's statistics. A failure to save them is ignored, since it is no reason to stop a run. */
  async learn(agent: AgentMetadata, observation: Observation): Promise<void> {
    const update = (record: unknown): AgentRecord =>
      withObservation(record as AgentRecord | undefined, observation, Date.now());
    await this.store.learn(this.keyOf(agent), update).catch(() => {});
  }

  /** An agent that is given another model or price starts afresh. */
  private keyOf({ safeName, provider, model, price, estimatedCost }: AgentMetadata): string {
    return `${safeName} ${hashOf([this.isOffline(), provider, model, price, estimatedCost])}`;
  }
}

/** Gives the router's current estimates for each agent, corrected by the real calls in this store. */
export function learntOf(store: RunStore, agents: readonly AgentMetadata[]): Promise<Belief[]> {
  return new Router(store, () => false).beliefs(agents);
}
