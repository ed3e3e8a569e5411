import type { CellRegister, NotedValue } from "../../../journal/cells.js";

/**
 * Gives each of today's cells the number in its path. A cell keeps its number wherever it moves in the matrix, and even
 * while it is left out, and with the number all that was paid for and approved under that path.
 *
 * @param today The values of each cell.
 */
export function numberCells(
  before: CellRegister | undefined,
  today: readonly (readonly NotedValue[])[],
): CellRegister {
  const values = [...(before?.values ?? [])];
  const cells = [...(before?.cells ?? [])];
  const indexes = new Map(values.map(({ hash }, index) => [hash, index]));
  const indexOf = (value: NotedValue): number => {
    const index = indexes.get(value.hash) ?? values.push(value) - 1;
    indexes.set(value.hash, index);
    return index;
  };
  const axisOf = (index: number): string | undefined => values[index]?.axis;

  const wanted = today.map((cell) => cell.map(indexOf));
  const known = new Map(cells.map((cell, number) => [identityOf(cell), number]));
  const kept = wanted.map((cell) => known.get(identityOf(cell)));

  // When an axis is added, removed or renamed, every cell is new. Each then continues a cell that agrees with it on
  // the other axes, whose steps are replayed unless they read the difference.
  const oldAxes = cells[before?.order[0] ?? -1]?.map(axisOf) ?? [];
  const newAxes = wanted[0]?.map(axisOf) ?? [];
  const shared = new Set(newAxes.filter((axis) => oldAxes.includes(axis)));
  const onSharedAxes = (cell: readonly number[] = []): string =>
    identityOf(cell.filter((index) => shared.has(axisOf(index))));

  const vacated = new Map<string, number[]>();
  if (shared.size < Math.max(oldAxes.length, newAxes.length)) {
    const taken = new Set(kept);
    for (const number of before?.order.toSorted((a, b) => b - a) ?? []) {
      const others = vacated.get(onSharedAxes(cells[number])) ?? [];
      if (!taken.has(number)) others.push(number);
      vacated.set(onSharedAxes(cells[number]), others);
    }
  }

  const order = wanted.map((cell, index) => {
    const number = kept[index] ?? vacated.get(onSharedAxes(cell))?.pop() ?? cells.length;
    cells[number] = cell;
    return number;
  });
  return { values, cells, order };
}

/** The order of the axes is no part of a cell's identity. */
export function identityOf(cell: readonly number[] = []): string {
  return cell.toSorted((a, b) => a - b).join();
}
