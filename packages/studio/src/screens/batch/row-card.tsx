import type { Row } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { causeOf, stepName } from "../../data/steps.js";
import { href } from "../../navigation/address.js";
import { money } from "../../ui/format.js";
import { kindOf, Thumbnail } from "../../ui/media.js";
import { StatusBadge } from "../../ui/status.js";

/** Without a row, it holds the place of one that is being fetched. */
export function RowCard({ row }: { row: Row | undefined }): ReactNode {
  if (!row) return <div className="card waiting" />;
  const {
    key,
    status,
    run,
    cost,
    preview: { file, text },
    about,
    error,
    truncated,
  } = row;
  const cause = error && status !== "running" && error.code !== "awaiting_approval" ? error : undefined;
  const picture = file && kindOf(file) !== "audio" ? file : undefined;
  const Card = run ? "a" : "div";

  return (
    <Card className={`card ${status}`} href={run && href(`/runs/${run}`, { row: key })}>
      <span className={`face ${cause ? "cause" : ""}`}>
        {cause ? (
          <span className="text" title={causeOf(cause)}>
            {cause.step && <b>{stepName(cause.step)}: </b>}
            {causeOf(cause)}
          </span>
        ) : picture ? (
          <Thumbnail key={picture.sha256} file={picture} name="" />
        ) : (
          <span className="text" dir="auto">
            {text ?? (file && "♪ A sound")}
          </span>
        )}
      </span>
      {/* The cause of a failure takes the room of the caption too. */}
      <span className="caption">
        <b className="key" dir="auto">
          {key}
        </b>
        {!cause && (
          <span className="clamped quiet" dir="auto">
            {truncated ? (
              <span className="paused">Cut off at its token limit</span>
            ) : (
              (picture && text) || about
            )}
          </span>
        )}
        <span className="facts">
          <StatusBadge status={status} />
          {(cost.usd > 0 || cost.unpriced > 0) && money(cost)}
        </span>
      </span>
    </Card>
  );
}
