import type { Run } from "@replicate-agent/server";
import type { Step } from "../../data/steps.js";
import { staticPathOf } from "../../data/steps.js";
import { hrefWith } from "../../navigation/address.js";
import type { StepState } from "../../ui/graph.js";
import { STATUS_WORDS, type Status } from "../../ui/status.js";
import type { LiveSteps } from "./use-live-steps.js";

/** A step that runs for several items is shown with the first of these that any item has. */
const BY_URGENCY: readonly Status[] = ["failed", "running", "paused", "unfinished", "succeeded", "skipped"];

/** The journal only knows that a step is unfinished. The rest of the run says why. */
export function statusOf(run: Run, { id, status, calls }: Step): Status {
  if (status !== "unfinished") return status;
  if (run.approvals.some(({ step }) => step === id)) return "paused";
  return run.status === "running" && calls.at(-1)?.status === "open" ? "running" : status;
}

/** Gives the state of each step of the graph, over all the items that it runs for. */
export function graphStates(run: Run, live: LiveSteps): (path: string) => StepState {
  const statuses = new Map(run.steps.map((step) => [step.id, statusOf(run, step)]));
  const stored = new Set([...statuses.keys()].map(staticPathOf));
  for (const path of live.keys()) statuses.set(path, "running");
  const byPath = new Map<string, Status[]>();
  for (const [id, status] of statuses) {
    const path = staticPathOf(id);
    if (!byPath.has(path)) byPath.set(path, []);
    byPath.get(path)?.push(status);
  }

  return (path) => {
    const isBegun = [...byPath.keys()].some((other) => other.startsWith(`${path}/`));
    const all = byPath.get(path) ?? [isBegun ? "unfinished" : "pending"];
    const present = BY_URGENCY.filter((status) => all.includes(status));
    const [status = "pending"] = present;
    const counts = present.map(
      (each) => `${all.filter((other) => other === each).length} ${STATUS_WORDS[each].toLowerCase()}`,
    );
    return {
      status,
      summary: all.length > 1 ? counts.join(", ") : STATUS_WORDS[status],
      href: stored.has(path) ? hrefWith({ step: path }) : undefined,
    };
  };
}
