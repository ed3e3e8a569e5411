import type { Access } from "../tools/access.js";
import { type AgentDefinition, defineAgent } from "./define.js";
import type { AgentMetadata, Handler, OutputType, PayloadBuilder, Price } from "./metadata.js";
import { type AgentRegistry, defaultAgentRegistry } from "./registry.js";
import type { Schema } from "./schema.js";

/** Builds the same metadata as `agent()`, for definitions that are only known at run time. */
export class AgentBuilder {
  private definition: AgentDefinition;
  private buildPayload: PayloadBuilder | undefined;

  constructor(name: string) {
    this.definition = { name };
  }

  model(model: string): this {
    return this.set({ model });
  }

  provider(provider: string): this {
    return this.set({ provider });
  }

  description(description: string): this {
    return this.set({ description });
  }

  /** Adds to the tags so far. */
  tag(...tags: string[]): this {
    return this.set({ tags: [...(this.definition.tags ?? []), ...tags] });
  }

  streaming(supportsStreaming: boolean = true): this {
    return this.set({ supportsStreaming });
  }

  estimatedCost(usd: number): this {
    return this.set({ estimatedCost: usd });
  }

  avgLatency(ms: number): this {
    return this.set({ avgLatencyMs: ms });
  }

  price(price: Price): this {
    return this.set({ price });
  }

  timeout(seconds: number): this {
    return this.set({ timeout: seconds });
  }

  inputSchema(inputSchema: Schema): this {
    return this.set({ inputSchema });
  }

  defaults(defaults: Record<string, unknown>): this {
    return this.set({ defaults });
  }

  systemPrompt(systemPrompt: string): this {
    return this.set({ systemPrompt });
  }

  outputType(outputType: OutputType): this {
    return this.set({ outputType });
  }

  outputSchema(outputSchema: Schema): this {
    return this.set({ outputSchema });
  }

  allowEmpty(allowEmpty: boolean = true): this {
    return this.set({ allowEmpty });
  }

  objective(objective: string): this {
    return this.set({ objective });
  }

  tools(...tools: string[]): this {
    return this.set({ tools });
  }

  skills(...skills: string[]): this {
    return this.set({ skills });
  }

  mcpServers(...mcpServers: string[]): this {
    return this.set({ mcpServers });
  }

  maxIterations(maxIterations: number): this {
    return this.set({ maxIterations });
  }

  access(access: Access): this {
    return this.set({ access });
  }

  handler(handler: Handler): this {
    return this.set({ handler });
  }

  payload(buildPayload: PayloadBuilder): this {
    this.buildPayload = buildPayload;
    return this;
  }

  build(): AgentMetadata {
    return defineAgent(this.definition, this.buildPayload);
  }

  /** Builds and registers, replacing an agent of the same name. */
  register(registry: AgentRegistry = defaultAgentRegistry): AgentMetadata {
    return registry.registerOrUpdate(this.build());
  }

  private set(fields: AgentDefinition): this {
    this.definition = { ...this.definition, ...fields };
    return this;
  }
}
