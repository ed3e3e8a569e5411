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

/** Where a run stands. It comes from events or from the store, in both of which secrets are hidden. */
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
  /** The hash of the tool and arguments that began it. */
  readonly call: string;
}

export function outcomeOfResult({ id, status, output, error, approvals, cost, offline }: RunResult): Outcome {
  return { id, status, value: output.value, text: output.text, error, approvals, cost, offline };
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

/** Nothing is wrong with such a run: its process stopped or its request was canceled, and a resume carries it on. */
export function wasCutShort({ status, error }: Outcome): boolean {
  return (
    status === "interrupted" ||
    (status === "paused" && (error?.code === "detached" || error?.code === "drained"))
  );
}

/** Such a run needs nothing but time, and somebody to wait for it. */
export function isUnfinished(outcome: Outcome): boolean {
  return outcome.status === "running" || wasCutShort(outcome);
}
