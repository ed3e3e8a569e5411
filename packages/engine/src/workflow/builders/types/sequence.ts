import type { Untyped } from "@replicate-agent/core";
import type { Infer, ObjectsIn, SchemaInput } from "@replicate-agent/core/internal";
import type { StepResult } from "../../running/result.js";
import type { CodeStep, StepTarget, WorkflowStep } from "../code-step.js";
import type { Workflow } from "../header.js";
import type { IsUnion } from "./binding.js";
import type { Refusal } from "./refusal.js";
import type { Has, IdOf, InputOf, OutputOf } from "./step.js";

/**
 * The list that `workflow()` takes. The compiler infers it twice. `Outline` is inferred key by key, which works before
 * any callback has a type, and gives the callbacks their parameters. `Steps` is inferred afterwards, so it also has what
 * each `transform` returns.
 */
export type SequenceSteps<Outline, Steps, Header> =
  | InferOutline<Outline>
  | Infer<Steps>
  | (unknown extends Steps ? Allowed<Walk<Outline, Header, false>> : Allowed<Walk<Steps, Header, true>>);

/** The type of `workflow(steps, header)`. */
export type WorkflowOf<Steps, Header> =
  Walk<Steps, Header, false> extends { output: infer Output }
    ? Workflow<WorkflowInput<Steps, Header>, Has<Header, "output"> extends true ? Untyped : Output>
    : never;

/** Like `Infer`, it accepts nothing. The compiler infers through a mapped type one key at a time. */
type InferOutline<Outline> = [Outline] extends [unknown]
  ? never
  : { [Index in keyof Outline]: { [Key in keyof Outline[Index]]: Outline[Index][Key] } };

/** It is not a tuple, because a tuple gives no parameter types to a callback that follows a spread. */
type Allowed<Walked extends Walking> = Walked["allowed"] extends infer Slots
  ? { readonly [Index in keyof Slots & `${number}`]: Slots[Index] } & StepList
  : never;

interface StepList extends Iterable<StepTarget | CodeStep<Untyped, Untyped, Untyped>> {
  /** A string is iterable too, but only a list has this method. */
  readonly every: unknown;
}

interface Walking {
  /** What may stand at each position so far. */
  allowed: unknown[];
  output: unknown;
}

type Walk<Steps, Header, Checks> =
  true extends IsUnion<Steps>
    ? { allowed: []; output: Untyped }
    : WalkFrom<Steps, SeenInput<Header>, SeenInput<Header>, never, Checks, []>;

/**
 * Follows the value from step to step, until the list ends or its length is no longer known.
 *
 * @typeParam Earlier The steps so far, as a union of `[id, value]`.
 * @typeParam Checks Whether to refuse steps, which must wait until the callbacks have their types.
 */
type WalkFrom<
  Steps,
  Input,
  Previous,
  Earlier,
  Checks,
  Slots extends unknown[],
> = Slots["length"] extends MaxSteps
  ? { allowed: Slots; output: Untyped }
  : Steps extends readonly [infer Step, ...infer Rest]
    ? WalkFrom<
        Rest,
        Input,
        OutputOf<Step, Previous> | IfSkipped<Step, Previous>,
        Earlier | Entry<IdOf<Step>, OutputOf<Step, Previous> | IfSkipped<Step, null>>,
        Checks,
        [
          ...Slots,
          Slot<
            Step,
            Input,
            Previous,
            Earlier,
            Checks extends true ? Refusal<Step, Previous, Slots["length"]> : never
          >,
        ]
      >
    : { allowed: Slots; output: Steps extends readonly [] ? Previous : Untyped };

/** Later steps are untyped, which bounds the compiler's work. */
type MaxSteps = 32;

/** A tuple that was written in place would keep every argument of `WalkFrom`, and so nest deeper with each step. */
type Entry<Id, Value> = [Id, Value];

type IfSkipped<Step, Value> = Has<Step, "when"> extends true ? Value : never;

type Slot<Step, Input, Previous, Earlier, Message> = [Message] extends [never]
  ? Has<Step, "when" | "transform"> extends true
    ? CodeStep<Previous, Input, ResultsById<Earlier>>
    : WorkflowStep
  : Message;

type ResultsById<Earlier> = {
  readonly [Each in Earlier as Each extends [infer Id extends string, unknown]
    ? string extends Id
      ? never
      : Id
    : never]: StepResult<Each[1 & keyof Each]>;
};

type WorkflowInput<Steps, Header> =
  Has<Header, "inputSchema"> extends true
    ? unknown extends Declared<Header>
      ? Untyped
      : { "~declared": Declared<Header> }
    : [Steps] extends [readonly [infer First, ...unknown[]]]
      ? true extends IsUnion<First>
        ? Untyped
        : Bound<InputOf<First>>
      : Untyped;

/** A nested workflow's input is bound as any step's is, even if that workflow declares it. */
type Bound<Input> = unknown extends Input
  ? Untyped
  : [Input] extends [{ "~declared": infer Inner }]
    ? Inner
    : Input;

type Declared<Header> = Header extends { inputSchema: infer Schema } ? SchemaInput<Schema> : Untyped;

/** The run's input as steps see it. The schema's defaults are filled in, but its transforms are not applied. */
type SeenInput<Header> = Header extends {
  inputSchema: { "~standard": { types?: { output: infer Parsed } | undefined } };
}
  ? WithDefaults<Declared<Header>, Parsed>
  : Untyped;

type WithDefaults<Given, Parsed> = unknown extends Given
  ? Untyped
  : [Given] extends [ObjectsIn<Given>]
    ? Given & {
        [Key in keyof Given & keyof Parsed as undefined extends Parsed[Key]
          ? never
          : undefined extends Given[Key]
            ? Key
            : never]-?: Exclude<Given[Key], undefined>;
      }
    : Given;
