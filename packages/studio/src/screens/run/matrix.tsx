import type { ReactNode } from "react";
import type { Step } from "../../data/steps.js";
import { causeOf } from "../../data/steps.js";
import { hrefWith } from "../../navigation/address.js";
import { duration, money } from "../../ui/format.js";
import { Scroller } from "../../ui/layout.js";
import { StatusBadge } from "../../ui/status.js";
import { Value } from "../../ui/value.js";

type Cell = NonNullable<Step["cells"]>[number];

/** A grid with a column for each value of the last axis, and a row for each combination of the others. */
export function Matrix({ cells, steps }: { cells: readonly Cell[]; steps: readonly Step[] }): ReactNode {
  const axes = Object.keys(cells[0]?.labels ?? {});
  const textOf = (names: string[], { labels }: Cell): string =>
    names.map((axis) => `${axis}: ${labels[axis]}`).join("\n");
  const [rowOf, columnOf] = [textOf.bind(null, axes.slice(0, -1)), textOf.bind(null, axes.slice(-1))];
  const [rows, columns] = [[...new Set(cells.map(rowOf))], [...new Set(cells.map(columnOf))]];

  return (
    <Scroller label="The comparison's grid">
      <table className="matrix">
        <thead>
          <tr>
            {axes.length > 1 && <td />}
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row}>
              {axes.length > 1 && <th scope="row">{row}</th>}
              {cells
                .filter((cell) => rowOf(cell) === row)
                .map((cell) => (
                  <MatrixCell
                    key={cell.path}
                    cell={cell}
                    steps={steps.filter(({ id }) => id.startsWith(`${cell.path}/`))}
                  />
                ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function MatrixCell({
  cell: { labels, status, value, cost, durationMs },
  steps,
}: {
  cell: Cell;
  steps: readonly Step[];
}): ReactNode {
  const last = steps.findLast(({ calls }) => calls.length > 0) ?? steps.at(-1);
  const error = steps.find(({ error }) => error)?.error;
  return (
    <td>
      {status === "succeeded" ? (
        <Value value={value} name={Object.values(labels).join(", ")} />
      ) : (
        <StatusBadge status={status} />
      )}
      {error && <p className="text">{causeOf(error)}</p>}
      {last && (
        <a href={hrefWith({ step: last.id })}>
          {money(cost)} · {duration(durationMs)}
        </a>
      )}
    </td>
  );
}
