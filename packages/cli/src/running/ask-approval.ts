import { createInterface } from "node:readline";
import type { Answer, ApprovalRequest, Asker } from "@replicate-agent/engine";
import { describeRequest } from "../output/approval.js";
import type { Output } from "../output/output.js";
import { oneLine, printable } from "../output/safe-text.js";
import type { RunView } from "../views/view.js";

/** Asks on the terminal, one question at a time. Once the user postpones a question, no more questions are asked. */
export function terminalAsker(output: Output, view: RunView): Asker {
  let queue: Promise<unknown> = Promise.resolve();
  let isPostponed = false;
  return (request, { signal }) => {
    const asked = queue.then(async () => {
      if (isPostponed || signal.aborted) return undefined;
      const answer = await view.standAside(() => ask(output, request, signal));
      isPostponed = answer === undefined && !signal.aborted;
      return answer;
    });
    queue = asked;
    return asked;
  };
}

async function ask(
  { streams }: Output,
  request: ApprovalRequest,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const count = request.choices?.length;
  const prompt = `${count ? `Pick 1 to ${count}` : "y to approve"}, n to ${request.redo === undefined ? "reject" : `reject and redo ${oneLine(request.redo)}`}, or Enter to decide later: `;
  streams.err(`${printable(describeRequest(request))}\n${prompt}`);
  // The terminal keeps its own line editing, so that Ctrl-C still cancels the run.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  let isRejected = false;
  try {
    for await (const line of lines) {
      if (isRejected) return { approved: false, note: line.trim() || undefined };
      const typed = line.trim().toLowerCase();
      if (typed === "") return undefined;
      isRejected = /^no?$/.test(typed);
      if (isRejected && request.redo === undefined) return { approved: false };
      if (!count && /^y(es)?$/.test(typed)) return { approved: true };
      if (count && /^[1-9]\d*$/.test(typed) && Number(typed) <= count)
        return { approved: true, pick: Number(typed) };
      streams.err(isRejected ? "A note for the new take, or Enter for none: " : prompt);
    }
    return undefined;
  } finally {
    lines.close();
    streams.err("\n");
  }
}
