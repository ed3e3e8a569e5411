import type { Untyped } from "@replicate-agent/core";
import type { Stored } from "@replicate-agent/core/internal";
import type { IsUnion, MayTake, UnfitInput } from "./binding.js";
import type { Has, Mapping, TypesOf } from "./step.js";

/**
 * The message for a step that is sure to refuse what it is given, or `never` if it may run. It is put where the step's
 * type is expected, so the compiler prints it in its error.
 */
export type Refusal<Step, Previous, Index> = true extends Has<Step, Mapping> | IsUnion<Step>
  ? never
  : Has<Step, "transform"> extends true
    ? Message<TypesOf<Step>["input"], Transformed<Step>, "what its transform returns", "">
    : Message<
        TypesOf<Step>["input"],
        Previous,
        Index extends 0 ? "the run's input" : "the value of the step before it",
        " Add a transform."
      >;

type Transformed<Step> = Step extends { transform: (...given: never) => infer Returned }
  ? Stored<Returned>
  : Untyped;

type Message<Input, Value, Source extends string, Advice extends string> =
  MayTake<Input, Value> extends true
    ? never
    : `This step cannot take ${Source}.${Detail<UnfitInput<Input, Value>>}${Advice}`;

type Detail<Name> = [Name] extends [never]
  ? ""
  : ` Its input '${Name & string}' would be missing or of the wrong type.`;
