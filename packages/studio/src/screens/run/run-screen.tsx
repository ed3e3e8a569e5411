import type { Run } from "@replicate-agent/server";
import { type ReactNode, useState } from "react";
import { costsOfRuns } from "../../data/costs.js";
import { useRun } from "../../data/queries.js";
import { useSource } from "../../data/source.js";
import { causeOf, stepName } from "../../data/steps.js";
import { href, useAddress } from "../../navigation/address.js";
import { useTitle } from "../../navigation/use-screen.js";
import { CostTable } from "../../ui/cost-table.js";
import { dollars, time, total } from "../../ui/format.js";
import { WorkflowGraph } from "../../ui/graph.js";
import { ScreenHeader, Section } from "../../ui/layout.js";
import { Loaded, Notice } from "../../ui/states.js";
import { OfflineTag, StatusBadge, Tags } from "../../ui/status.js";
import { Value } from "../../ui/value.js";
import { CancelDialog } from "../cancel-dialog.js";
import { QuestionList } from "../review/question-list.js";
import { useQueue } from "../review/use-queue.js";
import { ShareDialog } from "../share-dialog.js";
import { Results } from "./results.js";
import { ResumeDialog } from "./resume-dialog.js";
import { StepDialog } from "./step-dialog.js";
import { StepList } from "./step-list.js";
import { graphStates } from "./step-status.js";
import { Timeline } from "./timeline.js";
import type { LiveSteps } from "./use-live-steps.js";
import { useLiveSteps } from "./use-live-steps.js";

/** Only the end of a long stream is drawn. The step's result has all of it. */
const STREAMED_CHARACTERS = 6000;

export function RunScreen({ id }: { id: string }): ReactNode {
  const query = useRun(id);
  useTitle(query.data && `${query.data.workflow} · run`);
  return (
    <Loaded query={query} what="the run">
      {(run) => <RunView run={run} />}
    </Loaded>
  );
}

function RunView({ run }: { run: Run }): ReactNode {
  const { step } = useAddress().params;
  const live = useLiveSteps(run.id, run.status === "running");
  const hasCalls = run.steps.some(({ calls }) => calls.length > 0);
  return (
    <>
      <RunHeader run={run} />
      <Stop run={run} />
      {run.status !== "succeeded" && run.status !== "canceled" && <RunQuestions id={run.id} />}
      <Results run={run} />
      <Section title="Graph">
        <WorkflowGraph steps={run.outline} stateOf={graphStates(run, live)} />
      </Section>
      <Streams live={live} />
      <Section title="Timeline">
        <Timeline run={run} />
      </Section>
      {run.steps.length > 0 && (
        <Section title="Steps">
          <StepList run={run} steps={run.steps} />
        </Section>
      )}
      {hasCalls && !run.offline && (
        <Section title="Costs">
          <div className="columns">
            {(["step", "model"] as const).map((by) => (
              <div key={by} className="panel">
                <CostTable by={by} groups={costsOfRuns([run], by)} />
              </div>
            ))}
          </div>
        </Section>
      )}
      <Section title="Input">
        <div className="panel">
          <Value value={run.input} name="Input" isSmall />
        </div>
      </Section>
      {step !== undefined && <StepDialog run={run} path={step} />}
    </>
  );
}

function RunHeader({ run }: { run: Run }): ReactNode {
  const { id, workflow, status, cost, offline, labels, createdAt, batch, settings } = run;
  const { api } = useSource();
  const { row } = useAddress().params;
  const [dialog, setDialog] = useState<"resume" | "cancel" | "share">();
  const close = (): void => setDialog(undefined);
  const facts = (
    <>
      <StatusBadge status={status} />
      {offline ? (
        <OfflineTag />
      ) : (
        <strong>
          {total(cost, run.costBasis)}
          {settings.budget !== undefined && ` of ${dollars(settings.budget)}`}
        </strong>
      )}
      <span>{time(createdAt)}</span>
      <code>{id}</code>
      <Tags labels={labels} />
    </>
  );
  const above = batch !== undefined && <a href={api ? href(`/batches/${batch}`) : "#/"}>← The batch</a>;
  const isAsking = run.error?.code === "awaiting_approval";

  return (
    <>
      <ScreenHeader title={row === undefined ? workflow : `${workflow}: ${row}`} above={above} facts={facts}>
        {api && status !== "succeeded" && (
          <>
            {status !== "canceled" && (
              <button type="button" onClick={() => setDialog("share")}>
                Share for review…
              </button>
            )}
            {status !== "canceled" && status !== "failed" && (
              <button type="button" onClick={() => setDialog("cancel")}>
                Cancel…
              </button>
            )}
            {status !== "running" && run.error?.code !== "rejected_by_person" && (
              <button
                type="button"
                className={isAsking ? undefined : "primary"}
                onClick={() => setDialog("resume")}
              >
                Resume…
              </button>
            )}
          </>
        )}
      </ScreenHeader>
      {dialog === "resume" && status !== "running" && <ResumeDialog run={run} onClose={close} />}
      {dialog === "cancel" && <CancelDialog what="run" path={`/runs/${id}`} onClose={close} />}
      {dialog === "share" && <ShareDialog target={{ run: id }} onClose={close} />}
    </>
  );
}

/** Says why a run has stopped, unless its questions do. */
function Stop({ run: { status, error } }: { run: Run }): ReactNode {
  if (status === "interrupted")
    return (
      <Notice tone="paused">The process that had this run has stopped. Its finished work is kept.</Notice>
    );
  if (!error || status === "running" || error.code === "awaiting_approval") return null;
  return (
    <Notice tone={status === "failed" ? "failed" : "paused"}>
      {error.step && <strong>{stepName(error.step)}: </strong>}
      {causeOf(error)}
      {error.code === "rejected_by_person" && " To be asked again, open a step below and redo it."}
    </Notice>
  );
}

function RunQuestions({ id }: { id: string }): ReactNode {
  const queue = useQueue({ run: id });
  return (
    queue.slots.length > 0 && (
      <Section title="For review">
        <QuestionList queue={queue} />
      </Section>
    )
  );
}

function Streams({ live }: { live: LiveSteps }): ReactNode {
  const speaking = [...live]
    .filter(([, { text, fraction }]) => text !== "" || fraction !== undefined)
    .slice(0, 12);
  return (
    speaking.length > 0 && (
      <Section title="At work">
        {speaking.map(([path, { text, fraction }]) => (
          <div key={path} className="panel">
            <h3>{stepName(path)}</h3>
            {fraction !== undefined && <progress value={fraction} aria-label={stepName(path)} />}
            <p className="text" dir="auto">
              {text.slice(-STREAMED_CHARACTERS)}
            </p>
          </div>
        ))}
      </Section>
    )
  );
}
