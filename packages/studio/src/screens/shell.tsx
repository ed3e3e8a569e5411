import { useQuery } from "@tanstack/react-query";
import { type ReactNode, use } from "react";
import { CutOff } from "../data/connection.js";
import { useSource } from "../data/source.js";
import { href } from "../navigation/address.js";

const AREAS = {
  start: "Start",
  review: "Review",
  runs: "Runs",
  batches: "Batches",
  costs: "Costs",
  models: "Models",
};
/** The navigation counts the questions that wait up to this many. */
const MAX_COUNTED = 20;

export function Navigation({ area }: { area: string }): ReactNode {
  const source = useSource();
  const { data: waiting } = useQuery({
    queryKey: ["waiting"],
    queryFn: () => source.questions({}, MAX_COUNTED),
    select: ({ approvals, hasMore }) => `${approvals.length}${hasMore ? "+" : ""}`,
  });
  return (
    <header className="top">
      <span className="brand">replicate-agent</span>
      <nav aria-label="Studio">
        {Object.entries(AREAS).map(([name, words]) => (
          <a
            key={name}
            className="tab"
            href={href(`/${name}`)}
            aria-current={name === area ? "page" : undefined}
          >
            {words}{" "}
            {name === "review" && waiting && waiting !== "0" && <span className="count">{waiting}</span>}
          </a>
        ))}
      </nav>
    </header>
  );
}

export function ConnectionBanner(): ReactNode {
  return (
    <div role="status">
      {use(CutOff) && (
        <p className="banner">The server cannot be reached. This page carries on when it is back.</p>
      )}
    </div>
  );
}
