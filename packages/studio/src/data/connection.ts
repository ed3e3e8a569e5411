import { useQueryClient } from "@tanstack/react-query";
import { type Context, createContext, useSyncExternalStore } from "react";
import { hasCode } from "./api.js";

/** Whether the server cannot be reached just now. */
export const CutOff: Context<boolean> = createContext(false);

export function useIsCutOff(): boolean {
  const cache = useQueryClient().getQueryCache();
  return useSyncExternalStore(
    // The cache also tells of queries that are made while another component renders, which is no time to change state.
    (onChange) => cache.subscribe(() => queueMicrotask(onChange)),
    () =>
      cache.findAll({ type: "active" }).some(({ state }) => hasCode(state.fetchFailureReason, "unreachable")),
  );
}
