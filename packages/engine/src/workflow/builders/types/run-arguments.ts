import type { Infer, MayFit, Stored } from "@replicate-agent/core/internal";
import type { RunOptions } from "../../running/options.js";
import type { MayTake } from "./binding.js";

/**
 * The input and the options of a run of a `Workflow<Input>`.
 *
 * @typeParam Given It is inferred from the input. It must be `const`, so that `"2"` can be told from `"two"`.
 */
export type RunArguments<Input, Given, Options = RunOptions> =
  | KeepConst<Given>
  | (unknown extends Input
      ? [input?: unknown, options?: Options]
      : MayStart<Input, Record<never, never>> extends true
        ? [input?: RunInput<Input, Given>, options?: Options]
        : [input: RunInput<Input, Given>, options?: Options]);

/** It is always `never`. The compiler does not look inside a tuple for a `const` parameter, but it finds this one. */
type KeepConst<Given> = [0] extends [NoInfer<Given> | 0] ? never : NoInfer<Given> & [];

/** If `Given` is sure to be refused, only the schema's type is left, and the compiler's error names the part that differs. */
type RunInput<Input, Given> =
  | NoInfer<Wanted<Input>>
  | Infer<Given>
  | (MayStart<Input, Stored<Given>> extends true ? NoInfer<Given> : never);

/** A workflow's own schema validates the run's input as it is. Without one, the input is bound to the first step. */
type MayStart<Input, Value> = [Input] extends [{ "~declared": infer Declared }]
  ? MayFit<Value, Declared, true>
  : MayTake<Input, Value>;

type Wanted<Input> = unknown extends Input
  ? unknown
  : [Input] extends [{ "~declared": infer Declared }]
    ? Declared
    : [Input] extends [{ "~members": infer Members }]
      ? WantedByAll<Members>
      : Input;

type WantedByAll<Members> = Members extends readonly [infer First, ...infer Rest]
  ? Wanted<First> & WantedByAll<Rest>
  : unknown;
