import * as z from "zod/mini";

/** Gives a function that checks a reply. What it throws is retried, like no answer at all. */
export function reader<Schema extends z.ZodMiniType>(schema: Schema): (json: unknown) => z.infer<Schema> {
  return (json) => {
    const result = z.safeParse(schema, json);
    if (result.success) return result.data;
    throw new Error(`the reply was not understood, at "${result.error.issues[0]?.path.join(".")}"`);
  };
}
