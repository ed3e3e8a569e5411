import type { Workflows } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { useWorkflows } from "../../data/queries.js";
import { hrefWith, useAddress } from "../../navigation/address.js";
import { useTitle } from "../../navigation/use-screen.js";
import { Chips } from "../../ui/filters.js";
import { WorkflowGraph } from "../../ui/graph.js";
import { ScreenHeader } from "../../ui/layout.js";
import { Empty, Loaded, Notice } from "../../ui/states.js";
import { OfflineTag } from "../../ui/status.js";
import { BatchForm } from "./batch-form.js";
import type { Schema } from "./fields.js";
import { RunForm } from "./run-form.js";

export function StartScreen(): ReactNode {
  const query = useWorkflows();
  const { workflow: name } = useAddress().params;
  useTitle("Start");
  return (
    <Loaded query={query} what="the workflows">
      {({ workflows, offline, error }) => {
        const chosen = workflows.find((each) => each.name === (name ?? workflows[0]?.name));
        return (
          <>
            {error && (
              <Notice tone="failed">
                <strong>Your latest edit was not loaded, so these are the earlier definitions.</strong>{" "}
                {error.message}
              </Notice>
            )}
            {workflows.length === 0 ? (
              <>
                <ScreenHeader title="Start" />
                <Empty title="No workflows yet">
                  Workflows are defined in files. Run <code>replicate-agent init</code> to write a first one,
                  and start the studio again.
                </Empty>
              </>
            ) : (
              <div className="start">
                <nav aria-label="Workflows">
                  {workflows.map((each) => (
                    <a
                      key={each.name}
                      href={hrefWith({ workflow: each.name })}
                      ref={each === chosen ? reveal : undefined}
                      aria-current={each === chosen || undefined}
                    >
                      <b>{each.name}</b>
                      <small className="clamped">{each.description}</small>
                    </a>
                  ))}
                </nav>
                {chosen ? (
                  <Workflow key={chosen.name} workflow={chosen} offline={offline} />
                ) : (
                  <Empty title="There is no such workflow">Choose one from the list.</Empty>
                )}
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

/** On a phone the list scrolls sideways, and the chosen workflow may be past its edge. */
function reveal(link: HTMLElement | null): void {
  link?.parentElement?.scrollTo({ left: link.offsetLeft - link.offsetWidth });
}

function Workflow({
  workflow,
  offline,
}: {
  workflow: Workflows["workflows"][number];
  offline: boolean;
}): ReactNode {
  const { name, description, graph, error } = workflow;
  const { mode } = useAddress().params;
  const schema = workflow.inputSchema as Schema;
  return (
    <div>
      <ScreenHeader
        title={name}
        facts={
          <>
            {description && <span>{description}</span>}
            {offline && <OfflineTag />}
          </>
        }
      />
      {graph.length > 0 && <WorkflowGraph steps={graph} />}
      {error ? (
        <Notice tone="failed">
          <strong>This workflow does not pass its check.</strong> {error.message}
        </Notice>
      ) : (
        <>
          <div className="filters">
            <Chips
              param="mode"
              label="What to start"
              options={[
                [undefined, "One run"],
                ["batch", "A batch"],
              ]}
            />
          </div>
          {mode === "batch" ? (
            <BatchForm workflow={name} columns={schema.required ?? []} />
          ) : (
            <RunForm workflow={name} schema={schema} />
          )}
        </>
      )}
    </div>
  );
}
