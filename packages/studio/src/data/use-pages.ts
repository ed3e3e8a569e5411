import { useInfiniteQuery } from "@tanstack/react-query";
import { useApi } from "./source.js";

export interface Pages<Item> {
  readonly data: Item[] | undefined;
  readonly error: Error | null;
  refetch(): unknown;
  /** It is unset on the last page. */
  readonly showMore: (() => void) | undefined;
}

/** Reads one of the API's lists, whose items are under the same name as its path. */
export function usePages<Item>(
  name: "runs" | "batches",
  filter: Record<string, string | undefined>,
): Pages<Item> {
  type Page = Record<typeof name, Item[]> & { next: string | null };
  const api = useApi();
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [name, filter],
    queryFn: ({ pageParam }) => api.get<Page>(`/${name}`, { ...filter, cursor: pageParam }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  return {
    data: data?.pages.flatMap((page) => page[name]),
    error,
    refetch,
    showMore: hasNextPage ? () => void fetchNextPage() : undefined,
  };
}
