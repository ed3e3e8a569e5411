import {
  allHandlersFinished,
  condition,
  continueAsNew,
  defineSignal,
  defineUpdate,
  setHandler,
} from "@temporalio/workflow";
import { MESSAGES } from "../protocol.js";

const UPDATES_AN_EXECUTION = 500;

/** The body of a workflow that only answers one kind of update from its `state`, until it is closed or left idle. */
export async function keep<Request>(
  state: unknown,
  idleMs: number,
  update: string,
  answer: (request: Request) => unknown,
): Promise<void> {
  let updates = 0;
  let isClosed = false;
  setHandler(defineSignal(MESSAGES.close), () => {
    isClosed = true;
  });
  setHandler(defineUpdate<unknown, [Request]>(update), (request) => {
    updates += 1;
    return answer(request);
  });
  let seen: number;
  do {
    seen = updates;
    await condition(() => isClosed || updates >= UPDATES_AN_EXECUTION, idleMs);
    await condition(allHandlersFinished);
    if (!isClosed && updates >= UPDATES_AN_EXECUTION) await continueAsNew(state);
  } while (!isClosed && updates > seen);
}
