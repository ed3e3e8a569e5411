import type { Batch } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { count } from "../../ui/format.js";

export const ROW_STATUSES = [
  "succeeded",
  "failed",
  "paused",
  "running",
  "interrupted",
  "canceled",
  "pending",
] as const;

/** A batch in which some rows have failed has not failed, so it is described by its rows. */
export function progressOf({ counts, rows }: Batch): string {
  return `${count(counts.succeeded)} of ${count(rows)} done`;
}

export function ProgressBar({ batch: { counts } }: { batch: Batch }): ReactNode {
  return (
    <span className="progress" aria-hidden="true">
      {ROW_STATUSES.map(
        (status) =>
          counts[status] > 0 && <i key={status} className={status} style={{ flexGrow: counts[status] }} />,
      )}
    </span>
  );
}
