import type { Approval, Costs, Take } from "@replicate-agent/server";
import type { Api } from "./api.js";
import type { Source } from "./source.js";

const MAX_PAGE = 200;

export function liveSource(api: Api): Source {
  const runPath = (id: string): string => `/runs/${encodeURIComponent(id)}`;
  const batchPath = (id: string): string => `/batches/${encodeURIComponent(id)}`;
  // An address is made from the hash alone. A `url` in a value may be anything that a model has written.
  const fileUrl: Source["fileUrl"] = ({ sha256 }, { thumbnail, run } = {}) =>
    api.urlOf(`/files/${encodeURIComponent(sha256)}`, {
      thumbnail: thumbnail || undefined,
      run: api.link && run,
    });

  return {
    api,
    run: (id) => api.get(runPath(id)),
    takes: async (id) => (await api.get<{ takes: Take[] }>(`${runPath(id)}/takes`)).takes,
    async questions(filter, count) {
      const approvals: Approval[] = [];
      let cursor: string | undefined;
      do {
        const limit = Math.min(MAX_PAGE, count - approvals.length);
        const page = await api.get<{ approvals: Approval[]; next: string | null }>("/approvals", {
          ...filter,
          limit,
          cursor,
        });
        approvals.push(...page.approvals);
        cursor = page.next ?? undefined;
      } while (cursor && approvals.length < count);
      return { approvals, hasMore: cursor !== undefined };
    },
    batch: (id) => api.get(batchPath(id)),
    rows: (id, filter, cursor, limit, signal) =>
      api.get(`${batchPath(id)}/rows`, { ...filter, cursor, limit }, signal),
    batchCosts: async (batch, by) => (await api.get<Costs>("/costs", { batch, by })).groups ?? [],
    fileUrl,
    downloadUrl: (file, run) => fileUrl(file, { run }),
  };
}
