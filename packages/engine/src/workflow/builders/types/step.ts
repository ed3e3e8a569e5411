import type { Untyped } from "@replicate-agent/core";
import type { SchemaInput } from "@replicate-agent/core/internal";

// These types read a step as it is written in code. Whatever they do not recognise is `Untyped`.

/** Whether a step may have any of these options. */
export type Has<Step, Keys extends string> = true extends (
  Keys extends keyof Step
    ? [Step[Keys]] extends [undefined]
      ? unknown extends Step[Keys]
        ? true
        : false
      : true
    : false
)
  ? true
  : false;

/** The options with which a step sets its own inputs. */
export type Mapping = "with" | "inputMap";

type Unknown = { input: Untyped; output: Untyped; name: string };

/** The types of what a step calls. */
export type TypesOf<Step> = Step extends unknown
  ? "~types" extends keyof Step
    ? NonNullable<Step["~types"]> extends infer Types extends Unknown
      ? Types
      : Unknown
    : Step extends
          | { agent: infer Target extends object }
          | { tool: infer Target extends object }
          | { workflow: infer Target extends object }
      ? TypesOf<Target>
      : Unknown
  : never;

/** What a step needs of the value before it, if that is sure to reach it unchanged. */
export type InputOf<Step> =
  Has<Step, Mapping | "transform" | "when"> extends true ? Untyped : TypesOf<Step>["input"];

/** The value of a step that has run. */
export type OutputOf<Step, Previous = Untyped> = Step extends unknown
  ? "~types" extends keyof Step
    ? TypesOf<Step>["output"]
    : Has<Step, "outputSchema"> extends true
      ? Has<Step, "fallback"> extends true
        ? Untyped
        : SchemaInput<Step["outputSchema" & keyof Step]>
      : Step extends { approval: string }
        ? Has<Step, Mapping | "transform" | "choose" | "fallback"> extends true
          ? Untyped
          : Previous
        :
            | TypesOf<Step>["output"]
            | (Has<Step, "fallback"> extends true ? OutputOf<Step["fallback" & keyof Step]> : never)
  : never;

/** A step's id, or `string` if it is not known. */
export type IdOf<Step> = Step extends { id: infer Id extends string }
  ? Id
  : Has<Step, "id"> extends true
    ? string
    : TypesOf<Step>["name"];
