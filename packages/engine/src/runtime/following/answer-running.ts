import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { recordsAfter } from "../../journal/find-runs.js";
import type { History } from "../../journal/history.js";
import { runIsHeld } from "../../journal/store.js";
import { Secrets } from "../../values/secrets.js";
import type { AnswerRequest } from "../answers.js";
import { recordsOfAnswer } from "../answers.js";
import type { Services } from "../executor.js";

/** How long the holder has to take an answer, and how much longer its record is waited for. */
const ACCEPT_MS = 4000;
const RECORD_MS = { local: 1000, remote: 20_000 };
const POLL_MS = 40;

/**
 * Gives an answer to the pass that is running, and resolves with true once the answer is in the journal. It resolves
 * with false if the pass stopped without it, or if another answer to the same question came first.
 *
 * @param read The run's history, with the cursor after its records. The history is kept up to date.
 */
export async function answerRunning(
  { store, executor }: Services,
  id: string,
  read: { readonly history: History; readonly cursor: number },
  reply: AnswerRequest,
): Promise<boolean> {
  const { history } = read;
  const { questions } = history;
  const { request = randomUUID() } = reply;
  const answers = recordsOfAnswer(history, id, { ...reply, note: new Secrets().hide(reply.note) });
  // A rejection that stands can be overturned only by a new pass.
  if (!answers.every((answer) => questions.isOpen(answer))) throw runIsHeld(id);

  const until = Date.now() + ACCEPT_MS;
  const sent = answers.map((answer) => ({ ...answer, request }));
  if (!(await executor.deliver(store, id, sent, until))) return false;

  const deadline = until + (executor.isRemote ? RECORD_MS.remote : RECORD_MS.local);
  for (let { cursor } = read; ; await setTimeout(POLL_MS)) {
    const hasStopped = (await store.get(id))?.status !== "running";
    if (hasStopped) await executor.ended(id);
    const later = await recordsAfter(store, id, cursor);
    for (const record of later.records) history.apply(record);
    cursor = later.cursor;

    const isOver = hasStopped || !answers.some((answer) => questions.isOpen(answer));
    const isTaken = answers.some((answer) => questions.answerTo(answer)?.request === request);
    if (isOver || (isTaken && Date.now() > deadline)) return isTaken;
    if (Date.now() > deadline) throw runIsHeld(id);
  }
}
