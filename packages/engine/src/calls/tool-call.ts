import type { ToolMetadata } from "@replicate-agent/core";
import { errorInfo, ReplicateAgentError } from "@replicate-agent/core";
import { withDeadline } from "../values/abort.js";
import { toData } from "../values/data.js";
import { hasCode } from "../values/errors.js";
import { hashOf } from "../values/hash.js";
import type { Call, Callee } from "./call.js";
import type { CallOutcome } from "./outcome.js";
import { accept } from "./replies/accept.js";
import { timeoutOf, withGrant } from "./scopes.js";
import { Workspace } from "./workspace.js";

/** Seconds. */
const DEFAULT_TIMEOUT = 300;

/** A call of a tool. It has no job and no price, and its effects belong to its step, so only that step's result is ever reused. */
export class ToolCall implements Callee {
  readonly hasOpenJob = false;
  private input: unknown;

  constructor(
    private readonly call: Call,
    private readonly tool: ToolMetadata,
  ) {}

  async resume(): Promise<undefined> {
    return undefined;
  }

  /** Has a person confirm the call, if the tool needs that. */
  async prepare(input: unknown): Promise<undefined> {
    this.input = input;
    const { name, inputSchema, confirmationRequired } = this.tool;
    if (!confirmationRequired) return undefined;

    const { step, position } = this.call;
    const { journal, approvals } = position.run;
    journal.secrets.addFromInput(input, inputSchema);
    const request = { step, message: `Run the tool ${name}?`, tool: name, arguments: input };
    await approvals.obtain(
      request,
      hashOf([name, journal.secrets.forKey(input)]),
      position.cancellation.halted,
    );
    return undefined;
  }

  async send(): Promise<CallOutcome> {
    const { input } = this;
    const { name, handler, origin, access } = this.tool;
    const { step, position, target } = this.call;
    const { halted, interrupted } = position.cancellation;
    const workspace = new Workspace(withGrant(position, { label: `tool "${name}"`, origin }, access), input);

    const seconds = timeoutOf(position, target) ?? DEFAULT_TIMEOUT;
    const expired = (): Error =>
      new ReplicateAgentError(`The tool ${name} did not finish within ${seconds} s.`, {
        code: "timeout",
        retryable: true,
      });
    const runTool = (signal: AbortSignal): Promise<unknown> =>
      workspace.keep(
        handler(toData(input, "The input"), workspace.context(step, signal, {})),
        `The value of tool "${name}"`,
      );

    try {
      return accept(target, await withDeadline(seconds, expired, interrupted, runTool));
    } catch (error) {
      if (hasCode(error, "halted", "canceled", "detached", "drained") && halted.aborted) throw error;
      return { status: "failed", error: errorInfo(error, "tool_error") };
    } finally {
      await workspace.close();
    }
  }
}
