import type { ErrorInfo, ToolMetadata } from "@replicate-agent/core";
import { errorInfo, filesIn, ReplicateAgentError } from "@replicate-agent/core";
import { withDeadline } from "../values/abort.js";
import { toData } from "../values/data.js";
import { hasCode } from "../values/errors.js";
import { hashOf } from "../values/hash.js";
import type { Call, Callee } from "./call.js";
import { noteMadeFiles } from "./made-files.js";
import type { CallOutcome } from "./outcome.js";
import { accept } from "./replies/accept.js";
import { timeoutOf, withGrant } from "./scopes.js";
import { Workspace } from "./workspace.js";

/** How many seconds a tool may go on without reporting progress, unless a timeout has been set. */
const DEFAULT_TIMEOUT = 300;

/** A call of a tool. It has no job and no price, and its effects belong to its step, so only that step's result is ever reused. */
export class ToolCall implements Callee {
  readonly hasOpenJob = false;
  private input: unknown;
  private original: unknown;

  constructor(
    private readonly call: Call,
    private readonly tool: ToolMetadata,
  ) {}

  async resume(): Promise<undefined> {
    return undefined;
  }

  /** Has a person confirm the call, if the tool needs that. */
  async prepare(input: unknown, original: unknown): Promise<undefined> {
    this.input = input;
    this.original = original;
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

    const timeout = timeoutOf(position, target);
    const seconds = timeout ?? DEFAULT_TIMEOUT;
    const expired = (): Error =>
      new ReplicateAgentError(`The tool ${name} did not finish within ${seconds} s.`, {
        code: "timeout",
        retryable: true,
      });
    const runTool = (signal: AbortSignal, restart: () => void): Promise<unknown> =>
      workspace.keep(
        handler(
          toData(input, "The input"),
          workspace.context(step, signal, {}, timeout === undefined ? restart : undefined),
        ),
        `The value of tool "${name}"`,
      );

    try {
      const value = await withDeadline(seconds, expired, interrupted, runTool);
      if (this.tool.pure) noteMadeFiles(position.run, name, input, value);
      return accept(target, value);
    } catch (error) {
      if (hasCode(error, "halted", "canceled", "detached", "drained") && halted.aborted) throw error;
      return { status: "failed", error: this.withOriginalPaths(errorInfo(error, "tool_error")) };
    } finally {
      await workspace.close();
    }
  }

  /** A copy in the store is named by its hash, which would tell the user nothing. */
  private withOriginalPaths(error: ErrorInfo): ErrorInfo {
    const originals = new Map(filesIn(this.original).map(({ sha256, path }) => [sha256, path]));
    let { message } = error;
    for (const { sha256, path } of filesIn(this.input))
      message = message.replaceAll(path, () => originals.get(sha256) ?? path);
    return { ...error, message };
  }
}
