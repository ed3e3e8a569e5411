import { ReplicateAgentError } from "@replicate-agent/core";
import { marksIn } from "../values/secrets.js";
import type { RunScope } from "./scopes.js";

/**
 * Throws if an input holds the mark of a secret that came from an earlier result and that this process does not know.
 */
export function assertSecretsKnown({ journal }: RunScope, input: unknown): void {
  for (const mark of marksIn(input)) {
    const producer = journal.history.producerOf(mark);
    if (producer === undefined) continue;
    journal.append({ type: "result.damaged", part: mark });
    throw new ReplicateAgentError(
      `The result of step ${producer} held a secret, such as a URL's password, which is not stored and is needed now. Nothing was bought again.`,
      { code: "lost_secret" },
    );
  }
}
