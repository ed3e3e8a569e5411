import type { Run } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { costOfCalls } from "../../data/costs.js";
import type { Step } from "../../data/steps.js";
import { causeOf, stepName } from "../../data/steps.js";
import { promptIn } from "../../data/values.js";
import { hrefWith } from "../../navigation/address.js";
import { money, plural } from "../../ui/format.js";
import { Some } from "../../ui/layout.js";
import { StatusBadge, Tags, TruncatedTag } from "../../ui/status.js";
import { statusOf } from "./step-status.js";

/** A line for each step, which opens its takes and its calls. */
export function StepList({ run, steps }: { run: Run; steps: readonly Step[] }): ReactNode {
  return (
    <Some of={steps} first={50}>
      {(shown) => (
        <ul className="list steps">
          {shown.map((step) => {
            const { id, calls, error, reason, labels, truncated } = step;
            const latest = calls.at(-1);
            const about = error ? causeOf(error) : (reason ?? promptIn(latest?.input));
            return (
              <li key={id}>
                <a href={hrefWith({ step: id })}>
                  <StatusBadge status={statusOf(run, step)} />
                  <span className="name">
                    <b>{stepName(id)}</b> <span className="quiet">{latest?.model}</span>{" "}
                    <Tags labels={labels} /> {truncated && <TruncatedTag />}
                    {about && (
                      <span className={error ? "text" : "clamped quiet"}>{about.slice(0, 1000)}</span>
                    )}
                  </span>
                  <span className="quiet">{latest && plural(calls.length, "attempt")}</span>
                  <span className="amount">{latest && money(costOfCalls(calls))}</span>
                </a>
              </li>
            );
          })}
        </ul>
      )}
    </Some>
  );
}
