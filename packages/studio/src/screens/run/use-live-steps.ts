import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";
import { useSource } from "../../data/source.js";

/** The screen is drawn again at most this often, and the run is fetched again at most that often. */
const DRAW_MS = 80;
const FETCH_MS = 600;

/** A step that is at work. Neither its text nor its progress is stored. */
export interface LiveStep {
  readonly text: string;
  readonly fraction?: number | undefined;
}

export type LiveSteps = ReadonlyMap<string, LiveStep>;

const NONE: LiveSteps = new Map();

/** Follows a running run's events, and gives the steps that are at work, by path. */
export function useLiveSteps(id: string, isRunning: boolean): LiveSteps {
  const { api } = useSource();
  const client = useQueryClient();
  const [shown, setShown] = useState(NONE);
  // A browser has only six connections to a server, so a tab in the background gives its own up.
  const isFollowing = useSyncExternalStore(onVisibilityChange, () => !document.hidden) && isRunning;

  useEffect(() => {
    if (!api || !isFollowing) return;
    const steps = new Map<string, LiveStep>();
    const draw = throttled(() => setShown(new Map(steps)), DRAW_MS);
    const refetch = throttled(
      () => client.invalidateQueries({ queryKey: ["run", id] }, { cancelRefetch: false }),
      FETCH_MS,
    );
    const events = new EventSource(api.urlOf(`/runs/${id}/events`));
    events.onmessage = ({ data }) => {
      const { type, step, text, fraction } = JSON.parse(data);
      const earlier = steps.get(step)?.text ?? "";
      if (type === "step.chunk") steps.set(step, { text: earlier + text });
      else if (type === "step.progress") steps.set(step, { text: earlier, fraction });
      else {
        if (type === "step.started" || type === "step.retrying") steps.set(step, { text: "" });
        else if (type.startsWith("run.")) steps.clear();
        else if (type !== "notice" && type !== "step.routed") steps.delete(step);
        refetch.call();
      }
      draw.call();
    };
    return () => {
      events.close();
      for (const { cancel } of [draw, refetch]) cancel();
      setShown(NONE);
    };
  }, [api, client, id, isFollowing]);
  return shown;
}

function throttled(action: () => unknown, ms: number): { call(): void; cancel(): void } {
  let timer: number | undefined;
  const act = (): void => {
    timer = undefined;
    action();
  };
  return {
    call() {
      timer ??= window.setTimeout(act, ms);
    },
    cancel: () => clearTimeout(timer),
  };
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
