import type { ReactNode } from "react";
import type { CostGroup } from "../data/costs.js";
import { stepName } from "../data/steps.js";
import { count, money } from "./format.js";
import { Some } from "./layout.js";

/** Costs as a table, in which each group has a bar as long as its priced calls cost. */
export function CostTable({ by, groups }: { by: string; groups: readonly CostGroup[] }): ReactNode {
  const most = groups.reduce((highest, { usd }) => Math.max(highest, usd), 0);
  return (
    <Some of={groups} first={50}>
      {(shown) => (
        <table className="costs" aria-label={`Costs by ${by}`}>
          <thead>
            <tr>
              <th scope="col">By {by}</th>
              <th scope="col">Calls</th>
              <th scope="col">Cost</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((group) => (
              <tr key={group.name}>
                <th scope="row">
                  {group.name === null ? <i>No {by}</i> : by === "step" ? stepName(group.name) : group.name}
                  {group.usd > 0 ? (
                    <span className="bar" style={{ width: `${(100 * group.usd) / most}%` }} />
                  ) : (
                    group.unpriced > 0 && <span className="bar unpriced" />
                  )}
                </th>
                <td>{count(group.calls)}</td>
                <td>{money(group)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Some>
  );
}
