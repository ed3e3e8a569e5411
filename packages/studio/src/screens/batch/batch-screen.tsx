import type { Batch } from "@replicate-agent/server";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { REFRESH_MS } from "../../data/queries.js";
import { useSource } from "../../data/source.js";
import { causeOf, stepName } from "../../data/steps.js";
import { closeView, href, hrefWith, useAddress } from "../../navigation/address.js";
import { useTitle } from "../../navigation/use-screen.js";
import { CostTable } from "../../ui/cost-table.js";
import { Dialog } from "../../ui/dialog.js";
import { Chips, SearchFilter, SelectFilter } from "../../ui/filters.js";
import { count, plural, total } from "../../ui/format.js";
import { ScreenHeader } from "../../ui/layout.js";
import { Empty, ErrorNotice, Loaded, Notice } from "../../ui/states.js";
import { OfflineTag, STATUS_WORDS, StatusBadge } from "../../ui/status.js";
import { BatchActions } from "./batch-actions.js";
import { ContactSheet, rowsQuery } from "./contact-sheet.js";
import { ProgressBar, progressOf, ROW_STATUSES } from "./progress.js";

export function BatchScreen({ id }: { id: string }): ReactNode {
  const source = useSource();
  const { status, step, search, costs } = useAddress().params;
  const filter = { status, step, search };
  const firstRows = useQuery(rowsQuery(source, id, filter, 0));
  const { data: batch, error } = useQuery<Batch>({
    queryKey: ["batch", id],
    queryFn: () => source.batch(id),
    // Counting a large batch takes the server a while, so the first cards come first.
    enabled: firstRows.isFetched,
    ...(source.api && {
      refetchInterval: ({ state }) => (state.data?.status === "running" ? REFRESH_MS.busy : REFRESH_MS.idle),
    }),
  });
  useTitle(batch && `${batch.workflow} · batch`);

  const present = ROW_STATUSES.filter((each) => batch?.counts[each] || each === status);
  const statuses = present.map(
    (each) => [each, `${STATUS_WORDS[each]} ${count(batch?.counts[each] ?? 0)}`] as const,
  );
  const isFiltered = Boolean(status ?? step ?? search);
  return (
    <>
      {batch ? <BatchHeader batch={batch} /> : <ScreenHeader title="Batch" above="…" facts="…" />}
      {!firstRows.error && <ErrorNotice error={error ?? undefined} />}
      <div className="filters">
        <Chips param="status" label="Status" options={[[undefined, "All"], ...statuses]} />
        <SelectFilter
          param="step"
          label="Step"
          options={[
            [undefined, "All steps"],
            ...(batch?.steps ?? []).map((path) => [path, stepName(path)] as const),
          ]}
        />
        <SearchFilter param="search" label="Search inputs, results and errors" />
        <span className="quiet" role="status">
          {isFiltered && firstRows.data && plural(firstRows.data.total, "row")}
        </span>
      </div>
      <Loaded query={firstRows} what="the rows">
        {({ total: rows }) =>
          rows > 0 ? (
            <ContactSheet batch={id} filter={filter} total={rows} />
          ) : (
            <Empty title={isFiltered ? "No row fits this filter" : "This batch has no rows yet"}>
              {isFiltered ? (
                <a href={href(`/batches/${id}`)}>Show all rows</a>
              ) : (
                "They appear here once they have been checked."
              )}
            </Empty>
          )
        }
      </Loaded>
      {costs && (
        <Dialog title="This batch's costs" onClose={() => closeView("costs")}>
          <BatchCosts id={id} by="step" />
          <BatchCosts id={id} by="model" />
        </Dialog>
      )}
    </>
  );
}

function BatchHeader({ batch }: { batch: Batch }): ReactNode {
  const { name, workflow, status, offline, cost, error } = batch;
  const { api } = useSource();
  const facts = (
    <>
      <ProgressBar batch={batch} />
      {(status === "running" || status === "interrupted") && <StatusBadge status={status} />}
      {offline ? (
        <OfflineTag />
      ) : (
        <>
          <strong>{total(cost, batch.costBasis)}</strong>{" "}
          <a href={hrefWith({ costs: "shown" })}>Costs by step and model</a>
        </>
      )}
    </>
  );
  return (
    <>
      <ScreenHeader title={progressOf(batch)} above={`${name} · ${workflow}`} facts={facts}>
        {api && <BatchActions batch={batch} />}
      </ScreenHeader>
      {error && <Notice tone="paused">{causeOf(error)}</Notice>}
    </>
  );
}

function BatchCosts({ id, by }: { id: string; by: "step" | "model" }): ReactNode {
  const source = useSource();
  const query = useQuery({
    queryKey: ["batch", id, "costs", by],
    queryFn: () => source.batchCosts(id, by),
    refetchInterval: false,
  });
  return (
    <Loaded query={query} what={`the costs by ${by}`}>
      {(groups) => <CostTable by={by} groups={groups} />}
    </Loaded>
  );
}
