import {
  type Chat,
  type ChatReply,
  type ChatTurn,
  InputError,
  isRecord,
  type ToolMetadata,
  type ToolRequest,
  wireName,
} from "@replicate-agent/core";
import { excerpt, listOf } from "@replicate-agent/core/internal";
import type { NonSuccess } from "../../calls/outcome.js";
import { acceptReply } from "../../calls/replies/accept.js";
import { isChatReply } from "../../calls/replies/reply.js";
import { requestChat } from "../../calls/request.js";
import { withGrant } from "../../calls/scopes.js";
import { digestOf } from "../../compiler/digest.js";
import { textInput } from "../../compiler/inputs/bind-previous.js";
import { standaloneStep } from "../../compiler/plan.js";
import { bareAgent, type Target, targetFor } from "../../compiler/target.js";
import { parseJson, parseNearJson } from "../../values/schema/repair-json.js";
import { textOf } from "../../values/text.js";
import type { Success } from "../outcomes.js";
import { nonSuccessOf } from "../outcomes.js";
import type { Position } from "../position.js";
import { inside, isolated } from "../position.js";
import { runStandalone } from "../run-step.js";
import type { StepExecution } from "../step-execution.js";
import { planToolCall } from "./plan-call.js";
import { promptWithTools, readReply, repairReply } from "./text-protocol.js";

type Inputs = Record<string, unknown>;

const DEFAULT_TURNS = 10;
/** Each result is sent again, and paid for, on every later turn. */
const MAX_RESULT_LENGTH = 50_000;
const MAX_CALLS_A_TURN = 32;

/** Lets the model call its tools until it answers. Each turn and each tool call is a step of its own. */
export async function runToolLoop(
  around: Position,
  execution: StepExecution,
  target: Target,
  input: unknown,
): Promise<Success | NonSuccess> {
  const payload = input as Inputs;
  const { safeName, origin, access, maxIterations = DEFAULT_TURNS } = target.agent;
  const tools = target.toolbox?.tools ?? [];
  const position = withGrant(
    inside(around, execution.path, target),
    { label: `agent "${safeName}"`, origin },
    access,
  );
  const specs = tools.map(({ name, description, inputSchema }) => ({
    name: wireName(name),
    description,
    parameters: inputSchema,
  }));

  const turns: ChatTurn[] = [];
  await execution.recordInputs(target);
  for (let turn = 0; turn < maxIterations; turn += 1) {
    const reply = await ask(position, `turn[${turn}]`, target, payload, { tools: specs, turns: [...turns] });
    if ("error" in reply) return reply;
    if (reply.calls.length === 0) {
      const answer = acceptReply(target, { value: reply.text }, payload);
      // A retry would only replay the same turns.
      return answer.status === "succeeded"
        ? answer
        : { ...answer, error: { ...answer.error, retryable: false } };
    }

    // With no turn left to read their results, the tools are not run.
    if (turn + 1 === maxIterations) break;
    // What the model was told of a failure must never change, or the turns after it would be bought again.
    const own = isolated(position, `${execution.path}/turn[${turn}]`, "for_good");
    const results = await Promise.all(
      reply.calls.map((request, index) => resultOf(own, tools, request, index)),
    );
    const stop = nonSuccessOf(
      position,
      results.filter((result) => typeof result !== "string"),
    );
    if (stop) return stop;

    turns.push({
      text: reply.text,
      ...(reply.providerData && { providerData: reply.providerData }),
      calls: reply.calls.map((request, index) => ({ ...request, result: results[index] as string })),
    });
  }

  const message = `Agent "${safeName}" was still calling tools at its limit of ${maxIterations} turns, and gave no answer. Raise maxIterations and resume to go on.`;
  return { status: "failed", error: { code: "max_iterations", message, retryable: false } };
}

/**
 * Runs one turn, through the provider's own tool calling if it has that, and otherwise through a protocol in the
 * prompt.
 */
async function ask(
  position: Position,
  id: string,
  target: Target,
  payload: Inputs,
  chat: Chat,
): Promise<ChatReply | NonSuccess> {
  const { agent, model, location, estimatedCost, streaming, allowEmpty } = target;
  const native = model?.info.callsTools === true;
  const prompt = textInput({ schema: model?.info.inputSchema, preset: [] }) ?? "prompt";
  const task = payload[prompt];
  if (typeof task !== "string")
    throw new InputError(`${agent.model} is sent no text, so it cannot be told of tools.`, {
      code: "type_mismatch",
    });

  const plain = bareAgent(agent.safeName, {
    model: agent.model,
    provider: agent.provider,
    price: agent.price,
  });
  const base = targetFor(
    plain,
    { location, estimatedCost, streaming, allowEmpty, spreadsInput: true },
    { model },
  );
  const definition = [...base.definition, requestChat(chat) as Chat];
  const turn: Target = native
    ? { ...base, chat, repair: repairArguments, definition, digest: digestOf(definition) }
    : { ...base, repair: repairReply };

  const kind = position.run.runtime.kinds.agent;
  const action = { kind, target: turn, callees: [turn], children: [], parameters: {}, links: [] };
  const input = native ? payload : { ...payload, [prompt]: promptWithTools(task, chat) };
  const outcome = await runStandalone(position, standaloneStep(id, action), input);

  if (outcome.status !== "succeeded") return outcome;
  const { value } = outcome;
  if (!native) return readReply(textOf(value));
  return isChatReply(value) ? value : { text: textOf(value), calls: [] };
}

function repairArguments(reply: unknown): unknown {
  if (!isChatReply(reply)) return reply;
  const calls = reply.calls.map((call) => {
    const [repaired] = parseJson(call.arguments).length > 0 ? [] : parseNearJson(call.arguments);
    return repaired === undefined ? call : { ...call, arguments: JSON.stringify(repaired) };
  });
  return { ...reply, calls };
}

/**
 * Runs one tool call, and gives the text that goes back to the model. The model's mistakes and the tool's errors become
 * text too.
 */
async function resultOf(
  position: Position,
  tools: readonly ToolMetadata[],
  request: ToolRequest,
  index: number,
): Promise<string | NonSuccess> {
  if (index >= MAX_CALLS_A_TURN) return `Error: only ${MAX_CALLS_A_TURN} tools may be called in one turn.`;
  if (request.name === "") return "Error: that was not valid JSON in the form that was asked for.";
  const tool = tools.find(({ name }) => wireName(name) === wireName(request.name));
  if (!tool)
    return `Error: there is no tool "${excerpt(request.name, 80)}". The tools are: ${listOf(
      tools.map(({ name }) => wireName(name)),
      100,
    )}.`;
  const input = argumentsOf(request);
  if (!input) return "Error: the arguments must be one JSON object.";

  const action = planToolCall(position.run, tool, {
    location: { label: `the call of ${tool.name}` },
    spreadsInput: true,
  });
  const outcome = await runStandalone(position, standaloneStep(`${tool.name}#${index + 1}`, action), input);
  if (outcome.status !== "succeeded")
    return outcome.status === "failed" ? `Error: ${outcome.error.message}` : outcome;

  const text = textOf(outcome.value);
  return text.length > MAX_RESULT_LENGTH
    ? `${text.slice(0, MAX_RESULT_LENGTH)}\n[cut: ${text.length} characters in all]`
    : text;
}

function argumentsOf(request: ToolRequest): Inputs | undefined {
  try {
    const parsed: unknown = JSON.parse(request.arguments.trim() || "{}");
    return isRecord(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
