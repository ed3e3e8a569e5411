import type { Run, Take, Workflows } from "@replicate-agent/server";
import { QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { hasCode } from "./api.js";
import { useApi, useSource } from "./source.js";

/** How often a screen asks again. Other people and processes change what it shows. */
export const REFRESH_MS = { busy: 1500, idle: 4000 } as const;

/** A query that has had no reply is asked again for as long as it takes, which is how a page outlives a restart. */
export function newQueryClient(isLive: boolean): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // The server may be on this machine, so it does not matter whether the browser thinks that it is online.
        networkMode: "always",
        retry: (_, error) => hasCode(error, "unreachable"),
        retryDelay: 1000,
        ...(isLive ? { refetchInterval: REFRESH_MS.idle } : { staleTime: Infinity }),
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function useRun(id: string): UseQueryResult<Run> {
  const source = useSource();
  return useQuery({ queryKey: ["run", id], queryFn: () => source.run(id) });
}

export function useTakes(id: string): UseQueryResult<readonly Take[]> {
  const source = useSource();
  return useQuery({ queryKey: ["run", id, "takes"], queryFn: () => source.takes(id) });
}

export function useWorkflows(): UseQueryResult<Workflows> {
  const api = useApi();
  return useQuery({ queryKey: ["workflows"], queryFn: () => api.get<Workflows>("/workflows") });
}
