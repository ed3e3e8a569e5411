import { dirname, resolve } from "node:path";
import type { Access } from "@replicate-agent/core";
import { timeoutOf } from "../calls/scopes.js";
import type { Target } from "../compiler/target.js";
import type { Site } from "../workflow/source-location.js";
import type { RunContext } from "./position.js";

/** The context of the steps inside the one at `path`, which inherit its `timeout` and `cache`. */
export function inside(run: RunContext, path: string, target: Target): RunContext {
  const { settings } = run;
  return {
    ...run,
    prefix: `${path}/`,
    settings: {
      ...settings,
      timeout: timeoutOf(run, target),
      cache: target.cache ?? settings.cache,
    },
  };
}

/** Narrows what the calls made in a context may reach. No rules narrow nothing. */
export function withGrant(run: RunContext, { label, origin }: Site, access: Access | undefined): RunContext {
  if (!access) return run;
  const dir = origin ? dirname(resolve(origin.file)) : run.cwd;
  return { ...run, grants: [...run.grants, { owner: label, access, dir }] };
}
