import { assertOptions, InputError, isPlainObject, rules } from "@replicate-agent/engine";

/** The arguments of `runs_redo`. */
export interface RedoRequest {
  readonly id: string;
  readonly step: string;
  readonly note?: string;
  readonly set?: Record<string, unknown>;
  readonly dryRun?: boolean;
}

export function redoRequestFrom(given: Record<string, unknown>): RedoRequest {
  // Some models fill every optional argument in.
  const filled = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== null && value !== ""),
  );
  assertOptions("runs_redo", filled, {
    id: rules.text,
    step: rules.text,
    note: rules.text,
    set: ["an object", isPlainObject],
    dryRun: rules.flag,
  });
  if (filled.id !== undefined && filled.step !== undefined) return filled as unknown as RedoRequest;
  throw new InputError('runs_redo needs "id", the id of a run, and "step".', { code: "type_mismatch" });
}
