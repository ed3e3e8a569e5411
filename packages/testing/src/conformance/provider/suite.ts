import { DefinitionError, defineProvider, hasJobs, type Provider } from "@replicate-agent/engine";
import type { ConformanceCase } from "../case.js";
import { type Cases, runCase } from "./case-context.js";
import { JOB_CASES } from "./job-cases.js";
import { RECOVER_CASES } from "./recover-cases.js";
import { ABORT_CASES, RUN_CASES } from "./run-cases.js";
import { DESCRIBE_CASES, ENGINE_CASES, FAILURE_CASES, UNKNOWN_MODEL_CASES } from "./shared-cases.js";
import type { ProviderSubject } from "./subject.js";

const NEEDED_FOR_JOBS = ["unknownModel", "failing", "slow", "finishSlow", "countJobs"] as const;

/** The cases that every provider of this form passes, for any test runner. Run them one at a time. */
export function providerConformance(subject: ProviderSubject): ConformanceCase[] {
  const provider = defineProvider(subject.provider());
  const shared = casesFor(subject, {
    ...(provider.describe && DESCRIBE_CASES),
    ...(subject.unknownModel !== undefined && UNKNOWN_MODEL_CASES),
    ...ENGINE_CASES,
    ...(subject.failing && FAILURE_CASES),
  });
  if (!hasJobs(provider))
    return [...shared, ...casesFor(subject, { ...RUN_CASES, ...(subject.slow && ABORT_CASES) })];
  const missing = NEEDED_FOR_JOBS.filter((field) => subject[field] === undefined);
  if (missing.length > 0) {
    throw new DefinitionError(`providerConformance: a job provider also needs ${missing.join(", ")}.`, {
      code: "invalid_option",
    });
  }
  return [...shared, ...casesFor(subject, { ...JOB_CASES, ...RECOVER_CASES })];
}

/** The caller must have checked that the subject's provider is of the form `P`. */
function casesFor<P extends Provider>(subject: ProviderSubject, cases: Cases<P>): ConformanceCase[] {
  return Object.entries(cases).map(([name, behaviour]) => ({
    name,
    run: () => runCase(subject as ProviderSubject<P>, behaviour),
  }));
}
