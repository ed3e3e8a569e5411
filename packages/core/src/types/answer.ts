import type { Handler } from "../agents/metadata.js";
import type { IsAnyText, MayFit, Some } from "./may-fit.js";
import type { Stored } from "./stored.js";

/**
 * A handler whose output schema takes the type `Answer`. If `Returned` cannot pass the schema, only `Answer` is left,
 * and the compiler's error names the part that differs. The answer is validated and not parsed, so the schema's
 * defaults and transforms play no part.
 */
export type HandlerOf<Input, Answer, Returned> = unknown extends Answer
  ? Handler<Input, Returned>
  : Handler<Input, Answer | Promise<Answer> | AlsoAllowed<Answer, Returned>>;

type AlsoAllowed<Answer, Returned> = unknown extends Returned
  ? Anything
  : MayAnswer<Stored<Returned>, Answer> extends true
    ? Returned
    : never;

type JsonText = `${string}${"{" | "[" | "```" | '"'}${string}`;

/** Unlike `unknown`, this does not swallow the rest of a union, so a handler's literals keep their types. */
type Anything = NonNullable<unknown> | null | undefined | JsonText | Promise<JsonText>;

type MayAnswer<Value, Answer> = Some<MayFit<Value, Answer, false> | MayHoldJson<Value, Answer>>;

/** The engine looks for JSON in an answer that is text. */
type MayHoldJson<Value, Answer> = Value extends string
  ? Value extends JsonText
    ? true
    : IsAnyText<Value> | MayFit<null, Answer, false> | MayFit<Value, Answer, true>
  : false;
