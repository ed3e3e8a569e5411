import { formatUsd } from "@replicate-agent/engine";
import { formatDuration } from "../../output/format.js";
import { inputRows } from "../../output/inputs.js";
import type { Row } from "../../output/table.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { type AgentSummary, summarize } from "./summary.js";

export async function show({ flags, output, project }: Invocation, name: string): Promise<ExitCode> {
  await project.load();
  const runtime = await project.runtime({ offline: flags.offline });
  const { agent, model } = await runtime.describe(name);
  const summary = summarize(agent, model);
  output.result({ ...summary, modelInfo: model }, () => {
    output.table(fieldsOf(summary, model?.version));
    const schemas = { "Agent inputs": agent.inputSchema, "Model inputs": model?.inputSchema };
    for (const [title, schema] of Object.entries(schemas)) {
      if (!schema) continue;
      output.print(`\n${title}`, output.colors.bold);
      output.table(inputRows(schema));
    }
  });
  return EXIT.succeeded;
}

function fieldsOf(agent: AgentSummary, version: string | undefined): Row[] {
  const optional = <T>(value: T | undefined, format: (value: T) => string): string | undefined =>
    value === undefined ? undefined : format(value);
  const fields = {
    Name: agent.name,
    Description: agent.description,
    Model: agent.model ?? (agent.objective ? undefined : "(function)"),
    Objective: agent.objective,
    Version: version,
    Provider: agent.model && agent.provider,
    Tags: agent.tags.join(", "),
    Streaming: optional(agent.supportsStreaming, (streams) => (streams ? "yes" : "no")),
    "Estimated cost": optional(agent.estimatedCost, formatUsd),
    Price: optional(agent.price, JSON.stringify),
    Latency: optional(agent.avgLatencyMs, formatDuration),
    Timeout: optional(agent.timeout, (seconds) => `${seconds}s`),
    "System prompt": agent.systemPrompt,
    Defaults: optional(agent.defaults, JSON.stringify),
    Tools: agent.tools?.join(", "),
    Skills: agent.skills?.join(", "),
    "MCP servers": agent.mcpServers?.join(", "),
    "Max iterations": optional(agent.maxIterations, String),
    Access: optional(agent.access, JSON.stringify),
    "Output type": agent.outputType,
    "Output schema": optional(agent.outputSchema, JSON.stringify),
  };
  return Object.entries(fields).flatMap(([label, value]) => (value ? [[`${label}:`, value]] : []));
}
