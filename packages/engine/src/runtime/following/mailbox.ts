import { randomUUID } from "node:crypto";
import type { Json } from "@replicate-agent/core";
import type { RunScope } from "../../calls/scopes.js";
import { questionId } from "../../journal/questions.js";
import type { ApprovalAnswered } from "../../journal/records.js";
import type { RunStore } from "../../journal/store.js";

// Only a run's holder may write its journal, and one branch of a run may ask a question while another is still at work.
// An answer to such a question is left in the store's cache, from which the holder takes it. The cache need not keep
// it safe, since whoever left it waits until it is in the journal.

interface Posted {
  readonly answer: ApprovalAnswered;
  /** After this time the sender has given up, and has said that nothing was changed. */
  readonly until: number;
}

/** Leaves answers for the process that holds a run. */
export async function postAnswers(
  store: RunStore,
  run: string,
  answers: readonly ApprovalAnswered[],
  until: number,
): Promise<void> {
  const posted = answers.map((answer) =>
    store.cache(keyOf(run, answer), run, { answer, until } as unknown as Json),
  );
  await Promise.all(posted);
  await store.cache(changesKeyOf(run), run, randomUUID());
}

/** Makes the function that journals the answers which have been left for a run since it was last called. */
export function answerCollector(
  { id, runtime: { store }, journal }: RunScope,
  isGoing: () => boolean,
): () => Promise<void> {
  const { questions } = journal.history;
  let seen: Json | undefined;
  return async () => {
    const changes = questions.latest.size > 0 ? await store.cached(changesKeyOf(id)) : undefined;
    if (changes === seen) return;
    seen = changes;

    const commits: Promise<void>[] = [];
    for (const question of questions.open()) {
      const posted = (await store.cached(keyOf(id, question))) as Posted | null | undefined;
      if (!posted || posted.until < Date.now() || !isGoing()) continue;
      commits.push(
        journal.commit(journal.secrets.hide(posted.answer)),
        store.cache(keyOf(id, question), id, null),
      );
    }
    await Promise.all(commits);
  };
}

function keyOf(run: string, question: Pick<ApprovalAnswered, "step" | "key">): string {
  return `answer ${run} ${questionId(question)}`;
}

/** This entry changes with every answer, so that a holder need look at only one entry until there is something new. */
function changesKeyOf(run: string): string {
  return `answers ${run}`;
}
