import {
  allHandlersFinished,
  condition,
  continueAsNew,
  defineSignal,
  defineUpdate,
  setHandler,
} from "@temporalio/workflow";
import { MESSAGES } from "../protocol.js";

const MAX_UPDATES_PER_EXECUTION = 500;

/**
 * Runs an entity workflow: a long-lived workflow that holds `state` and answers one kind of update, until it is
 * closed or has been idle for `idleMs`. It continues as new with `state` to keep its history short.
 */
export async function runEntity<Request>(
  state: unknown,
  idleMs: number,
  update: string,
  handle: (request: Request) => unknown,
): Promise<void> {
  let updates = 0;
  let isClosed = false;
  setHandler(defineSignal(MESSAGES.close), () => {
    isClosed = true;
  });
  setHandler(defineUpdate<unknown, [Request]>(update), (request) => {
    updates += 1;
    return handle(request);
  });
  let seen: number;
  do {
    seen = updates;
    await condition(() => isClosed || updates >= MAX_UPDATES_PER_EXECUTION, idleMs);
    await condition(allHandlersFinished);
    if (!isClosed && updates >= MAX_UPDATES_PER_EXECUTION) await continueAsNew(state);
  } while (!isClosed && updates > seen);
}
