import type { Run } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { costOfCalls } from "../../data/costs.js";
import { useTakes } from "../../data/queries.js";
import { useSource } from "../../data/source.js";
import type { Step } from "../../data/steps.js";
import { causeOf, comparePaths, staticPathOf, stepName } from "../../data/steps.js";
import { closeView } from "../../navigation/address.js";
import { Dialog } from "../../ui/dialog.js";
import { duration, money, time } from "../../ui/format.js";
import { Section, Some } from "../../ui/layout.js";
import { Empty, Loaded, Notice } from "../../ui/states.js";
import { StatusBadge, Tags, TruncatedTag } from "../../ui/status.js";
import { Text, Value } from "../../ui/value.js";
import { Redo } from "./redo.js";
import { StepList } from "./step-list.js";
import { statusOf } from "./step-status.js";
import { Takes } from "./takes.js";

/** One step with its takes and its calls, or the items of a step that runs for several. */
export function StepDialog({ run, path }: { run: Run; path: string }): ReactNode {
  const matching = run.steps
    .filter(({ id }) => id === path || staticPathOf(id) === path)
    .sort((a, b) => comparePaths(a.id, b.id));
  const [first] = matching;
  return (
    <Dialog
      title={stepName(matching.length === 1 && first ? first.id : path)}
      kind="wide"
      onClose={() => closeView("step")}
    >
      {!first && <Empty title="This step has not run">It appears here once it has begun.</Empty>}
      {matching.length > 1 ? (
        <StepList run={run} steps={matching} />
      ) : (
        first && <StepView key={first.id} run={run} step={first} />
      )}
    </Dialog>
  );
}

function StepView({ run, step }: { run: Run; step: Step }): ReactNode {
  const { id, calls, error, reason, route, labels, truncated, reasoning, value } = step;
  const { api } = useSource();
  const query = useTakes(run.id);
  return (
    <>
      <p className="facts">
        <StatusBadge status={statusOf(run, step)} />
        <Tags labels={labels} />
        {truncated && <TruncatedTag />}
        {reason}
        {route && `Routed to ${route.agent}: ${route.reason}`}
      </p>
      {error && <Notice tone="failed">{causeOf(error)}</Notice>}
      <Loaded query={query} what="the takes">
        {(all) => {
          const takes = all.filter(({ step }) => step === id);
          return (
            <>
              {takes.length > 0 ? (
                <Takes run={run} takes={takes} />
              ) : (
                value !== undefined && <Value value={value} name={stepName(id)} />
              )}
              {api && (takes.length > 0 || calls.length > 0) && <Redo run={run} step={step} takes={takes} />}
            </>
          );
        }}
      </Loaded>
      {reasoning && (
        <Section title="Reasoning">
          <Text text={reasoning} first={600} />
        </Section>
      )}
      {calls.length > 0 && (
        <Section title="Calls">
          <Some of={Object.entries(calls)} first={10}>
            {(shown) =>
              shown.map(([index, call]) => <Call key={index} call={call} attempt={Number(index) + 1} />)
            }
          </Some>
        </Section>
      )}
    </>
  );
}

function Call({ call, attempt }: { call: Step["calls"][number]; attempt: number }): ReactNode {
  const { model, status, job, input, startedAt, endedAt, error } = call;
  return (
    <div className="panel call">
      <p className="facts">
        <b>Attempt {attempt}</b>
        <StatusBadge status={status === "open" ? "running" : status} />
        <span>
          {[
            model,
            money(costOfCalls([call])),
            endedAt && duration(endedAt - startedAt),
            time(startedAt),
            job && `job ${job}`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </p>
      {error && <p className="text">{error.message}</p>}
      <Value value={input} name="Input" isSmall />
    </div>
  );
}
