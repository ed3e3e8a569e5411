import { ReplicateAgentError } from "@replicate-agent/core";
import { marksIn } from "../values/secrets.js";
import type { RunScope } from "./scopes.js";

/** Stops a step from being given the mark of a secret that an earlier result held and that this process does not know. */
export function assertSecretsKnown({ journal }: RunScope, input: unknown): void {
  for (const mark of marksIn(input)) {
    const maker = journal.history.makerOf(mark);
    if (maker === undefined) continue;
    journal.append({ type: "result.damaged", part: mark });
    throw new ReplicateAgentError(
      `The result of step ${maker} held a secret, such as a URL's password, which is not stored and is needed now. Nothing was bought again.`,
      { code: "lost_secret" },
    );
  }
}
