import { ApplicationFailure, Context } from "@temporalio/activity";
import type { SharedFolder } from "../folder/shared-folder.js";
import type { Activities, Task } from "../protocol.js";
import { leftForAnother, Session, type Tools } from "./session.js";

const BEAT_MS = 1000;
/** A mirror that is dropped has to be made again from the whole log. */
const IDLE_MS = 60_000;

export function activitiesOf(tools: Tools, folder: SharedFolder): Activities {
  const sessions = new Map<string, { readonly session: Session; readonly idle: NodeJS.Timeout }>();
  const sessionFor = ({ run, start }: Task, key: string): Session => {
    const known = sessions.get(key);
    if (known && !known.session.isSpent) return known.session;
    clearTimeout(known?.idle);
    const session = new Session(tools, folder.run(run), start);
    sessions.set(key, {
      session,
      idle: setTimeout(() => session.busy === 0 && sessions.delete(key), IDLE_MS).unref(),
    });
    return session;
  };

  return {
    async advance(task) {
      const key = `${task.run} ${task.start}`;
      const session = sessionFor(task, key);
      session.busy += 1;
      const stopBeating = beat(session);
      try {
        return await session.advance(task);
      } catch (error) {
        if (error instanceof ApplicationFailure || !session.link.isFenced) throw error;
        throw leftForAnother();
      } finally {
        stopBeating();
        session.busy -= 1;
        const kept = sessions.get(key);
        if (kept?.session === session && session.isSpent) {
          clearTimeout(kept.idle);
          sessions.delete(key);
        } else kept?.idle.refresh();
      }
    },

    async archive(run, tail, ending) {
      const runFolder = folder.run(run);
      if (!(await runFolder.head())) throw new Error(`Run ${run} is not in this worker's folder.`);
      // If it is there already, an earlier try wrote it.
      await runFolder.write(tail);
      if (!ending) return;
      await runFolder.comeToRest(ending.status);
      if (ending.purse) await tools.keepers.close(ending.purse);
    },

    whereFilesAre: async () => ({ dir: folder.dir, id: folder.id }),
  };
}

/**
 * Shows that the worker lives: to Temporal while the activity stands, and to the workflow itself once it does not.
 * Returns what stops that.
 */
function beat(session: Session): () => void {
  const activity = Context.current();
  const { cancellationSignal } = activity;
  const tell = (): void => {
    if (!cancellationSignal.aborted) activity.heartbeat();
    else if (activity.cancellationDetails?.workerShutdown) session.leave();
    else session.link.showLife();
  };
  const timer = setInterval(tell, BEAT_MS);
  cancellationSignal.addEventListener("abort", tell);
  return () => {
    clearInterval(timer);
    cancellationSignal.removeEventListener("abort", tell);
  };
}
