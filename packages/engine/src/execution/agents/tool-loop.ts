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
import { askedIn } from "../../calls/cache.js";
import { acceptReply } from "../../calls/replies/accept.js";
import { isChatReply } from "../../calls/replies/reply.js";
import { textInput } from "../../compiler/inputs/bind-previous.js";
import { loneStep } from "../../compiler/plan.js";
import { bareAgent, type Target, targetFor, toolTarget } from "../../compiler/target.js";
import { hashOf } from "../../values/hash.js";
import { parseJson, parseNearJson } from "../../values/schema/repair-json.js";
import { excerpt, listOf, textOf } from "../../values/text.js";
import { inside, withGrant } from "../nesting.js";
import { stopOf } from "../outcomes.js";
import { isolated, type RunContext, runAlone, type Stop, type Success } from "../position.js";
import type { Visit } from "../step-execution.js";
import { promptWithTools, readReply, repairReply } from "./text-protocol.js";

type Inputs = Record<string, unknown>;

const DEFAULT_TURNS = 10;
/** Each result is sent again, and paid for, on every later turn. */
const MAX_RESULT_LENGTH = 50_000;
const MAX_CALLS_A_TURN = 32;

/** Lets the model call its tools until it answers. Each turn and each tool call is a step of its own. */
export async function runToolLoop(
  around: RunContext,
  visit: Visit,
  target: Target,
  payload: Inputs,
): Promise<Success | Stop> {
  const { safeName, origin, access, maxIterations = DEFAULT_TURNS } = target.agent;
  const tools = target.toolbox?.tools ?? [];
  const run = withGrant(inside(around, visit.path, target), { label: `agent "${safeName}"`, origin }, access);
  const specs = tools.map(({ name, description, inputSchema }) => ({
    name: wireName(name),
    description,
    parameters: inputSchema,
  }));
  const turns: ChatTurn[] = [];
  await visit.fix(target);
  for (let turn = 0; turn < maxIterations; turn += 1) {
    const reply = await ask(run, `turn[${turn}]`, target, payload, { tools: specs, turns: [...turns] });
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
    const own = isolated(run, `${visit.path}/turn[${turn}]`, "for_good");
    const results = await Promise.all(
      reply.calls.map((request, index) => resultOf(own, tools, request, index)),
    );
    const stop = stopOf(
      run,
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

/** One turn: by the provider's own tool calling, or else by a protocol in the prompt. */
async function ask(
  run: RunContext,
  id: string,
  target: Target,
  payload: Inputs,
  chat: Chat,
): Promise<ChatReply | Stop> {
  const { agent, model, site, estimatedCost, streaming, allowEmpty } = target;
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
  const turn = targetFor(plain, { site, estimatedCost, streaming, allowEmpty, spreadsInput: true });
  const work = native
    ? { ...turn, model, chat, repair: repairArguments, definition: turn.definition + hashOf(askedIn(chat)) }
    : { ...turn, model, repair: repairReply };
  const input = native ? payload : { ...payload, [prompt]: promptWithTools(task, chat) };
  const outcome = await runAlone(run, loneStep(id, { kind: "call", target: work }), input);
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

/** What the model is told of one call. Its own mistakes and the tool's errors go back to it as text. */
async function resultOf(
  run: RunContext,
  tools: readonly ToolMetadata[],
  request: ToolRequest,
  index: number,
): Promise<string | Stop> {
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
  const target = toolTarget(tool, { site: { label: `the call of ${tool.name}` }, spreadsInput: true });
  const outcome = await runAlone(run, loneStep(`${tool.name}#${index + 1}`, { kind: "call", target }), input);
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
