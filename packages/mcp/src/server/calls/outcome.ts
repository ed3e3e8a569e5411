import {
  type ApprovalRequest,
  type Cost,
  type ErrorInfo,
  InputError,
  isPlainObject,
  type RunDetail,
  type RunResult,
  type RunStore,
  type StoredRun,
  showRun,
} from "@replicate-agent/engine";
import type { Execution } from "@replicate-agent/engine/internal";

/** A run's status and result. An outcome is built from events or from the store, both of which hide secrets. */
export interface Outcome {
  readonly id: string;
  readonly status: StoredRun["status"];
  readonly value?: unknown;
  readonly text?: string;
  readonly error?: ErrorInfo | undefined;
  readonly approvals?: readonly ApprovalRequest[] | undefined;
  readonly cost?: Cost;
  readonly offline?: boolean;
  readonly notices?: readonly string[];
}

export interface StoredCall extends Outcome {
  /** The hash of the tool and the arguments that started the run. */
  readonly call: string;
}

/** Waits for an execution to end. */
export async function outcomeOfExecution(execution: Execution): Promise<Outcome> {
  await execution.result;
  const { id, status, output, error, approvals, cost, offline } = execution.shownResult as RunResult;
  const notices = [...execution.notices];
  return { id, status, value: output.value, text: output.text, error, approvals, cost, offline, notices };
}

/** Clients see only the runs that a client began. */
export async function storedCall(store: RunStore, id: string): Promise<StoredCall> {
  const run: RunDetail | undefined = (await store.get(id)) && (await showRun(store, id));
  const context = run?.settings.context;
  if (!run || !isPlainObject(context) || typeof context.mcpCall !== "string")
    throw new InputError(`No call to this server has the run id ${JSON.stringify(id)}.`, {
      code: "unknown_run",
    });
  const { status, output, error, approvals, cost, offline } = run;
  return { id, status, value: output, error, approvals, cost, offline, call: context.mcpCall };
}

/** Whether a run stopped only because its process ended or its request was canceled. A plain resume continues it. */
export function wasInterrupted({ status, error }: Outcome): boolean {
  return (
    status === "interrupted" ||
    (status === "paused" && (error?.code === "detached" || error?.code === "drained"))
  );
}

/** Whether a run will go on without anyone's help, as long as a request waits for it. */
export function isUnfinished(outcome: Outcome): boolean {
  return outcome.status === "running" || wasInterrupted(outcome);
}
