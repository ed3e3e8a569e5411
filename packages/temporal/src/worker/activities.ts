import { ApplicationFailure, Context } from "@temporalio/activity";
import type { SharedFolder } from "../folder/shared-folder.js";
import type { Activities, NodeTask } from "../protocol.js";
import { nodeReleasedFailure, PassParticipant, type WorkerServices } from "./pass-participant.js";

const HEARTBEAT_MS = 1000;
/** How long an idle participant is kept. Once it is dropped, its `RunReplica` must be rebuilt from the whole log. */
const IDLE_MS = 60_000;

export function createActivities(services: WorkerServices, folder: SharedFolder): Activities {
  const participants = new Map<
    string,
    { readonly participant: PassParticipant; readonly idleTimer: NodeJS.Timeout }
  >();
  const participantFor = ({ run, start }: NodeTask, key: string): PassParticipant => {
    const cached = participants.get(key);
    if (cached && !cached.participant.isRetired) return cached.participant;
    clearTimeout(cached?.idleTimer);
    const participant = new PassParticipant(services, folder.run(run), start);
    participants.set(key, {
      participant,
      idleTimer: setTimeout(() => {
        if (participant.activeNodes === 0) participants.delete(key);
      }, IDLE_MS).unref(),
    });
    return participant;
  };

  return {
    async advance(task) {
      const key = `${task.run} ${task.start}`;
      const participant = participantFor(task, key);
      participant.activeNodes += 1;
      const stopHeartbeat = startHeartbeat(participant);
      try {
        return await participant.advance(task);
      } catch (error) {
        if (error instanceof ApplicationFailure || !participant.log.isFenced) throw error;
        throw nodeReleasedFailure();
      } finally {
        stopHeartbeat();
        participant.activeNodes -= 1;
        const cached = participants.get(key);
        if (cached?.participant === participant && participant.isRetired) {
          clearTimeout(cached.idleTimer);
          participants.delete(key);
        } else {
          cached?.idleTimer.refresh();
        }
      }
    },

    async archive(run, tail, ending) {
      const runFolder = folder.run(run);
      if (!(await runFolder.head())) throw new Error(`Run ${run} is not in this worker's folder.`);
      // If the file already exists, an earlier attempt of this activity wrote it.
      await runFolder.write(tail);
      if (!ending) return;
      await runFolder.markStopped(ending.status);
      for (const key of [ending.purse, ending.callLimit]) if (key) await services.entities.closeBudget(key);
    },

    whereFilesAre: async () => ({ dir: folder.dir, id: folder.id }),
  };
}

/**
 * Shows that the worker is alive: by heartbeats to Temporal while the activity lasts, and by exchanges with the
 * workflow once the activity has been canceled. Returns a function that stops the heartbeat.
 */
function startHeartbeat(participant: PassParticipant): () => void {
  const activity = Context.current();
  const { cancellationSignal } = activity;
  const heartbeat = (): void => {
    if (!cancellationSignal.aborted) activity.heartbeat();
    else if (activity.cancellationDetails?.workerShutdown) participant.detach();
    else participant.log.keepAlive();
  };
  const timer = setInterval(heartbeat, HEARTBEAT_MS);
  cancellationSignal.addEventListener("abort", heartbeat);
  return () => {
    clearInterval(timer);
    cancellationSignal.removeEventListener("abort", heartbeat);
  };
}
