import type { Untyped } from "@replicate-agent/core";
import type { Group } from "../code-step.js";
import type { Has, IdOf, InputOf, OutputOf } from "./step.js";

/** The type of `parallel(steps)`. A list whose length is not known gives an untyped group. */
export type GroupOf<Steps, Policy> = Steps extends readonly unknown[]
  ? number extends Steps["length"]
    ? Group
    : Group<
        { "~members": { [Index in keyof Steps]: InputOf<Steps[Index]> } },
        GroupValue<Steps[number], [Policy] extends ["fail_fast"] ? never : null>
      >
  : Group;

/** A member whose default id is taken, anywhere in the workflow, gets a number after it. */
type GroupValue<Member, Failed> = {
  [Each in Member as string extends IdOf<Each> ? never : IdOf<Each> | `${IdOf<Each>}_${number}`]:
    | OutputOf<Each>
    | Failed
    | (Has<Each, "when"> extends true ? null : never);
} & (string extends IdOf<Member> ? Record<string, Untyped> : unknown);
