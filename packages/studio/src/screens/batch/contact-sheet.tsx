import type { Row } from "@replicate-agent/server";
import { type UseQueryOptions, useQueries } from "@tanstack/react-query";
import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useLayoutEffect } from "react";
import type { RowFilter, Source } from "../../data/source.js";
import { useSource } from "../../data/source.js";
import { useWidth } from "../../ui/use-width.js";
import { RowCard } from "./row-card.js";

const ROWS_PER_PAGE = 48;
const CARD = { minWidth: 210, minWidthOnPhone: 160, captionHeight: 96, gap: 12 };

type RowsPage = Awaited<ReturnType<Source["rows"]>>;

export function rowsQuery(
  source: Source,
  batch: string,
  filter: RowFilter,
  page: number,
): UseQueryOptions<RowsPage> {
  return {
    queryKey: ["batch", batch, "rows", filter, page],
    queryFn: ({ signal }) => source.rows(batch, filter, page * ROWS_PER_PAGE, ROWS_PER_PAGE, signal),
  };
}

/** A card for each row. Only the cards near the window exist, and only their pages of rows are fetched. */
export function ContactSheet({
  batch,
  filter,
  total,
}: {
  batch: string;
  filter: RowFilter;
  total: number;
}): ReactNode {
  const source = useSource();
  const [ref, width] = useWidth();
  const columns = Math.max(
    1,
    Math.floor((width + CARD.gap) / ((width < 600 ? CARD.minWidthOnPhone : CARD.minWidth) + CARD.gap)),
  );
  const height = Math.round((width - CARD.gap * (columns - 1)) / columns) + CARD.captionHeight;
  const top = ref.current?.offsetTop ?? 0;
  const virtualizer = useWindowVirtualizer({
    count: Math.ceil(total / columns),
    estimateSize: () => height,
    gap: CARD.gap,
    scrollMargin: top,
    overscan: 2,
  });
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, height]);

  const lines = width > 0 ? virtualizer.getVirtualItems() : [];
  const positionsIn = (line: number): number[] =>
    Array.from({ length: Math.min(columns, total - line * columns) }, (_, column) => line * columns + column);
  const pageOf = (position: number): number => Math.floor(position / ROWS_PER_PAGE);
  const pages = [...new Set(lines.flatMap(({ index }) => positionsIn(index).map(pageOf)))];
  const fetched = useQueries({ queries: pages.map((page) => rowsQuery(source, batch, filter, page)) });
  const rowAt = (position: number): Row | undefined =>
    fetched[pages.indexOf(pageOf(position))]?.data?.rows[position % ROWS_PER_PAGE];

  return (
    <div ref={ref} className="sheet" style={{ height: virtualizer.getTotalSize() }}>
      {lines.map(({ index, start }) => (
        <div
          key={index}
          style={{
            top: start - top,
            height,
            gap: CARD.gap,
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
          }}
        >
          {positionsIn(index).map((position) => (
            <RowCard key={position} row={rowAt(position)} />
          ))}
        </div>
      ))}
    </div>
  );
}
