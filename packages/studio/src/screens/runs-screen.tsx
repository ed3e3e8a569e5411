import type { RunSummary } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { useWorkflows } from "../data/queries.js";
import { usePages } from "../data/use-pages.js";
import { href, hrefWith, useAddress } from "../navigation/address.js";
import { useTitle } from "../navigation/use-screen.js";
import { Chips, SelectFilter } from "../ui/filters.js";
import { money, time } from "../ui/format.js";
import { ScreenHeader } from "../ui/layout.js";
import { Empty, Loaded } from "../ui/states.js";
import { STATUS_WORDS, StatusBadge, Tags } from "../ui/status.js";

const STATUSES = ["running", "paused", "succeeded", "failed", "interrupted", "canceled"] as const;

export function RunsScreen(): ReactNode {
  const { status, workflow, label } = useAddress().params;
  const runs = usePages<RunSummary>("runs", { status, workflow, label, batch: "none" });
  const workflows = useWorkflows().data?.workflows ?? [];
  useTitle("Runs");
  return (
    <>
      <ScreenHeader title="Runs" />
      <div className="filters">
        <Chips
          param="status"
          label="Status"
          options={[[undefined, "All"], ...STATUSES.map((each) => [each, STATUS_WORDS[each]] as const)]}
        />
        <SelectFilter
          param="workflow"
          label="Workflow"
          options={[[undefined, "All workflows"], ...workflows.map(({ name }) => [name, name] as const)]}
        />
        {label && <a href={hrefWith({ label: undefined })}>Clear the label {label}</a>}
      </div>
      <Loaded query={runs} what="the runs">
        {(all) =>
          all.length > 0 ? (
            <ul className="list">
              {all.map((run) => (
                <RunLine key={run.id} run={run} />
              ))}
            </ul>
          ) : (status ?? workflow ?? label) ? (
            <Empty title="No run fits this filter">
              <a href={href("/runs")}>Show all runs</a>
            </Empty>
          ) : (
            <Empty title="No runs yet">
              <a href={href("/start")}>Start one</a>, or run a workflow from the command line. The rows of a
              batch are under Batches.
            </Empty>
          )
        }
      </Loaded>
      {runs.showMore && (
        <button type="button" className="more" onClick={runs.showMore}>
          Show older runs
        </button>
      )}
    </>
  );
}

function RunLine({
  run: { id, workflow, status, labels, offline, createdAt, cost },
}: {
  run: RunSummary;
}): ReactNode {
  return (
    <li>
      <a href={href(`/runs/${id}`)}>
        <StatusBadge status={status} />
        <span className="name">
          <b>{workflow}</b> <code>{id}</code> <Tags labels={labels} />
        </span>
        <span className="quiet">{time(createdAt)}</span>
        <span className="amount">{offline ? "Offline" : money(cost)}</span>
      </a>
    </li>
  );
}
