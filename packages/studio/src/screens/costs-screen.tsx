import type { Costs, RunSummary } from "@replicate-agent/server";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { CostGroup } from "../data/costs.js";
import { useApi } from "../data/source.js";
import { useAddress } from "../navigation/address.js";
import { useTitle } from "../navigation/use-screen.js";
import { CostTable } from "../ui/cost-table.js";
import { Chips } from "../ui/filters.js";
import { dollars, money, plural, total as totalOf } from "../ui/format.js";
import { ScreenHeader } from "../ui/layout.js";
import { Empty, Loaded, Notice } from "../ui/states.js";

const DAY_MS = 86_400_000;
const DAYS_SHOWN = 30;
/** Adding costs up may read every journal, so it is done seldom. */
const REFRESH_MS = 30_000;

export function CostsScreen(): ReactNode {
  const api = useApi();
  const { by = "model" } = useAddress().params;
  const costs = useQuery({
    queryKey: ["costs", by],
    queryFn: () => api.get<Costs>("/costs", { by }),
    refetchInterval: REFRESH_MS,
  });
  const { data: labels = [] } = useQuery({
    queryKey: ["labels"],
    queryFn: () => api.get<{ runs: RunSummary[] }>("/runs", { batch: "none", limit: 200 }),
    select: ({ runs }) => [...new Set(runs.flatMap(({ labels = {} }) => Object.keys(labels)))].sort(),
    refetchInterval: REFRESH_MS,
  });
  useTitle("Costs");

  const others = [
    ...["step", "day", "workflow"].map((name) => [name, `By ${name}`] as const),
    ...labels.map((name) => [`label:${name}`, `By label ${name}`] as const),
  ];
  return (
    <>
      <ScreenHeader
        title="Costs"
        facts={
          costs.data && (
            <strong className="total">{totalOf(costs.data.total, costs.data.costBasis)} in all</strong>
          )
        }
      />
      <div className="filters">
        <Chips param="by" label="Grouping" options={[[undefined, "By model"], ...others]} />
      </div>
      <Loaded query={costs} what="the costs">
        {({ total, groups = [] }) =>
          groups.length === 0 ? (
            <Empty title="Nothing has been spent">
              Each paid call appears here as soon as it is made. Offline runs cost nothing, and are left out.
            </Empty>
          ) : (
            <>
              {total.unpriced > 0 && (
                <Notice tone="paused">
                  The amounts leave out {plural(total.unpriced, "unpriced call")}. Those are not free. Add
                  their models to <code>prices</code> in the definitions.
                </Notice>
              )}
              {by === "day" && <DayChart groups={groups} />}
              <div className="panel">
                <CostTable by={by.replace(/^label:/, "")} groups={groups} />
              </div>
            </>
          )
        }
      </Loaded>
    </>
  );
}

/** A column for each day up to the latest on which anything was spent. The table below has the same figures. */
function DayChart({ groups }: { groups: readonly CostGroup[] }): ReactNode {
  const byDay = new Map(groups.map((group) => [group.name, group]));
  const latest = Math.max(...groups.map(({ name }) => Date.parse(name as string)));
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) =>
    new Date(latest - (DAYS_SHOWN - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const most = Math.max(...days.map((day) => byDay.get(day)?.usd ?? 0));
  return (
    <figure className="panel chart">
      {most > 0 && <span className="quiet">{dollars(most)}</span>}
      <div role="img" aria-label={`Costs on each day from ${days[0]} to ${days.at(-1)}`}>
        {days.map((day) => {
          const group = byDay.get(day) ?? { usd: 0, unpriced: 0 };
          return (
            <span key={day} title={`${day}: ${money(group)}`}>
              {group.unpriced > 0 && <i className="bar unpriced" />}
              {group.usd > 0 && <i className="bar" style={{ height: `${(90 * group.usd) / most}%` }} />}
            </span>
          );
        })}
      </div>
      <figcaption className="quiet">
        <span>{days[0]}</span>
        <span>{days.at(-1)}, in UTC</span>
      </figcaption>
    </figure>
  );
}
