// Names that start with `gen_ai.` follow OpenTelemetry's conventions for generative AI, version 1.41.

import type { Attributes } from "@opentelemetry/api";
import { type ErrorInfo, isRecord } from "@replicate-agent/core";
import { excerpt } from "@replicate-agent/core/internal";
import type { PlannedStep } from "../../compiler/plan.js";
import type { CallState } from "../../journal/call-history.js";
import type { CallIntended } from "../../journal/records.js";
import { Mask } from "../../values/mask.js";
import type { Cost } from "../../values/money.js";
import { toUsd } from "../../values/money.js";
import { withoutHashes } from "../../values/secrets.js";
import { textOf } from "../../values/text.js";

export interface Description {
  readonly name: string;
  readonly attributes: Attributes;
}

const MAX_CONTENT_LENGTH = 20_000;

export function describeRun(run: string, workflow: string): Description {
  return operation("invoke_workflow", workflow, {
    "gen_ai.workflow.name": workflow,
    "replicate_agent.run.id": run,
  });
}

export function describeStep(
  run: string,
  path: string,
  { id, actions: [{ kind, target }] }: PlannedStep,
): Description {
  const common = { "replicate_agent.run.id": run, "replicate_agent.step.path": path };
  const { agent, tool } = target;
  const name = agent.safeName;
  if (tool)
    return operation("execute_tool", name, {
      ...common,
      "gen_ai.tool.name": name,
      "gen_ai.tool.type": "function",
    });
  if (kind.name === "workflow")
    return operation("invoke_workflow", name, { ...common, "gen_ai.workflow.name": name });
  if (kind.name !== "call") return { name: `${kind.name} ${id}`, attributes: common };
  return operation("invoke_agent", name, {
    ...common,
    "gen_ai.agent.name": name,
    "gen_ai.provider.name": agent.model ? agent.provider : "replicate-agent",
    "gen_ai.request.model": agent.model,
  });
}

export function describeCall({
  step,
  attempt,
  provider,
  model,
  input,
}: Omit<CallIntended, "sent">): Description {
  const setting = (name: string): number | undefined =>
    isRecord(input) && typeof input[name] === "number" ? input[name] : undefined;
  return operation("generate_content", model, {
    "gen_ai.provider.name": provider,
    "gen_ai.request.model": model,
    "gen_ai.request.max_tokens": setting("max_tokens"),
    "gen_ai.request.temperature": setting("temperature"),
    "gen_ai.request.top_p": setting("top_p"),
    "gen_ai.request.seed": setting("seed"),
    "gen_ai.input.messages": content(input, { role: "user" }),
    "replicate_agent.step.path": step,
    "replicate_agent.attempt": attempt,
  });
}

export function callAttributes(call: CallState | undefined): Attributes {
  const { handle, end } = call ?? {};
  const nanos = end?.cost ?? undefined;
  return {
    ...(end &&
      endAttributes(
        end.status === "succeeded" ? { status: end.status } : { status: end.status, error: end.error },
      )),
    "gen_ai.response.id": handle?.id,
    "gen_ai.usage.input_tokens": end?.usage?.inputTokens,
    "gen_ai.usage.output_tokens": end?.usage?.outputTokens,
    "gen_ai.output.messages":
      end?.status === "succeeded"
        ? content(end.value, { role: "assistant", finish_reason: "stop" })
        : undefined,
    "replicate_agent.cost.usd": nanos === undefined ? undefined : toUsd(nanos),
  };
}

/** A pause or a cancellation is no error. */
export function endAttributes({
  status,
  error,
  cost,
}: {
  status: string;
  error?: ErrorInfo;
  cost?: Cost;
}): Attributes {
  return {
    "replicate_agent.status": status,
    "error.type": status === "failed" ? error?.code : undefined,
    "replicate_agent.cost.usd": cost?.usd,
    "replicate_agent.cost.unpriced": cost?.unpriced,
  };
}

function operation(name: string, subject: string, attributes: Attributes): Description {
  return { name: `${name} ${subject}`, attributes: { "gen_ai.operation.name": name, ...attributes } };
}

/**
 * Formats a message if the user has turned on content capture. `stored` is a journalled value, so its secrets are
 * hidden.
 */
function content(stored: unknown, message: object): string | undefined {
  if (process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() !== "true")
    return undefined;
  const text = excerpt(withoutHashes(textOf(new Mask().apply(stored))), MAX_CONTENT_LENGTH);
  return JSON.stringify([{ ...message, parts: [{ type: "text", content: text }] }]);
}
