import type { ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { resumeWith } from "../../running/stored-run.js";

export function resume(invocation: Invocation, id: string): Promise<ExitCode> {
  const { adopt, buyAgain, step } = invocation.flags;
  return resumeWith(invocation, id, (runtime, options) =>
    runtime.resume(id, { ...options, adopt, buyAgain, step }),
  );
}

export function approve(invocation: Invocation, id: string): Promise<ExitCode> {
  const { step, question, pick, all } = invocation.flags;
  return resumeWith(invocation, id, (runtime, options) =>
    runtime.approve(id, { ...options, step, question, pick, all }),
  );
}

export function reject(invocation: Invocation, id: string): Promise<ExitCode> {
  const { step, question, note } = invocation.flags;
  return resumeWith(invocation, id, (runtime, options) =>
    runtime.reject(id, { ...options, step, question, note }),
  );
}
