import { setTimeout } from "node:timers/promises";
import type { RunStore } from "@replicate-agent/engine";
import { hashOf } from "@replicate-agent/engine";
import { hasCode, historyOf } from "@replicate-agent/engine/internal";
import { refusal } from "../problems.js";

/** How long a request whose run is held waits to see whether its twin, with the same key, is the holder. */
const TWIN_MS = 3000;
const POLL_MS = 100;

/**
 * Does something to a run at most once for an idempotency key. The key goes into the journal in the same record as the
 * answer or the redo itself, so no kill can part them.
 *
 * @param act Is given the id to journal, if there is a key.
 */
export async function once(
  store: RunStore,
  id: string,
  key: string | undefined,
  asked: unknown,
  act: (request: string | undefined) => Promise<unknown>,
): Promise<{ id: string }> {
  if (key === undefined) return act(undefined).then(() => ({ id }));

  const prefix = `key ${hashOf(key).slice(0, 24)} `;
  const request = prefix + hashOf(asked).slice(0, 24);
  const isDone = async (): Promise<boolean> => {
    const { requests, questions } = await historyOf(store, id);
    const journalled = [...requests.keys(), ...questions.allAnswers().map((answer) => answer.request)];
    const earlier = journalled.find((each) => each?.startsWith(prefix));
    if (earlier === undefined || earlier === request) return earlier === request;
    throw refusal(
      "key_conflict",
      `This idempotency key was used for another request to run ${id}. Use another key.`,
    );
  };

  if (await isDone()) return { id };
  try {
    await act(request);
  } catch (error) {
    const deadline = Date.now() + (hasCode(error, "run_held") ? TWIN_MS : 0);
    while (!(await isDone())) {
      if (Date.now() >= deadline) throw error;
      await setTimeout(POLL_MS);
    }
  }
  return { id };
}
