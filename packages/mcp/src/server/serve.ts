import { assertOptions, type OptionRule, rules } from "@replicate-agent/engine";
import type { ServeOptions, Serving } from "./options.js";

const COMMON: Record<string, OptionRule> = {
  runtime: rules.object,
  transport: ['"stdio" or "http"', (value) => value === "stdio" || value === "http"],
  agents: rules.any,
  tools: rules.any,
  workflows: rules.any,
  wait: rules.delay,
  allowDirs: rules.texts,
  timeout: rules.timeout,
  cache: rules.flag,
  context: rules.object,
  commandFor: rules.function,
  onNotice: rules.function,
  handOver: rules.function,
};
const HTTP = { ...COMMON, host: rules.text, port: rules.count, token: rules.text };
const STDIO = { ...COMMON, stdout: rules.any };

/** Serves each registered agent, tool and workflow as an MCP tool. Resolves once clients can connect. */
export async function serveMcp(options: ServeOptions): Promise<Serving> {
  assertOptions("serveMcp", options, options.transport === "http" ? HTTP : STDIO);
  // The SDK is loaded only by programs that serve.
  const { start } = await import("./start.js");
  return start(options);
}
