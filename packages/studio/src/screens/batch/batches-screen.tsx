import type { Batch } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { usePages } from "../../data/use-pages.js";
import { href } from "../../navigation/address.js";
import { useTitle } from "../../navigation/use-screen.js";
import { count, money, time } from "../../ui/format.js";
import { ScreenHeader } from "../../ui/layout.js";
import { Empty, Loaded } from "../../ui/states.js";
import { ProgressBar, progressOf } from "./progress.js";

/** Each batch's rows have to be counted, so a page has few batches. */
const PAGE = { limit: "12" };

export function BatchesScreen(): ReactNode {
  const batches = usePages<Batch>("batches", PAGE);
  useTitle("Batches");
  return (
    <>
      <ScreenHeader title="Batches" />
      <Loaded query={batches} what="the batches">
        {(all) =>
          all.length === 0 ? (
            <Empty title="No batches yet">
              <a href={href("/start", { mode: "batch" })}>Drop a sheet or a folder on a workflow</a> to run it
              once for each row or file.
            </Empty>
          ) : (
            <ul className="list">
              {all.map((batch) => (
                <li key={batch.id}>
                  <a href={href(`/batches/${batch.id}`)}>
                    <ProgressBar batch={batch} />
                    <span className="name">
                      <b>{batch.name}</b> {batch.workflow} · {progressOf(batch)}
                      {batch.counts.failed > 0 && `, ${count(batch.counts.failed)} failed`}
                    </span>
                    <span className="quiet">{time(batch.createdAt)}</span>
                    <span className="amount">{batch.offline ? "Offline" : money(batch.cost)}</span>
                  </a>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {batches.showMore && (
        <button type="button" className="more" onClick={batches.showMore}>
          Show older batches
        </button>
      )}
    </>
  );
}
