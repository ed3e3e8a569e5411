import type { Untyped } from "../agents/metadata.js";
import type { TypedSchema } from "../agents/schema.js";

/** Carries the types of an agent, a tool, a group or a workflow for the compiler. */
export interface Typed<Input = Untyped, Output = Untyped, Name extends string = string> {
  /** It does not exist at run time. */
  readonly "~types"?: { readonly input: Input; readonly output: Output; readonly name: Name };
}

/** Gives `Untyped` for a type that says nothing of a value, so that code may use the value freely. */
export type OrUntyped<T> = unknown extends T ? Untyped : [T] extends [never] ? Untyped : T;

/**
 * Lets the compiler infer `T` from an argument, and accepts nothing itself. In a union with the type that is wanted, it
 * keeps the check for unknown keys, which a bare `T` would turn off.
 */
export type Infer<T> = [T] extends [never] ? T : never;

/** The type that a zod schema takes. */
export type SchemaInput<Schema> = [Schema] extends [TypedSchema<unknown, infer Given>]
  ? OrUntyped<Given>
  : Untyped;
