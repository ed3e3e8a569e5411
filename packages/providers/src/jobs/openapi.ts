import { isPlainObject, type JsonSchema } from "@replicate-agent/core";

/**
 * Gives a schema of an OpenAPI document with its `$ref` and `allOf` merged in. A reference that leads nowhere, or back
 * into itself, allows any value.
 *
 * @param adjust It rewrites each schema after its children, and may be given a schema that it has rewritten before.
 */
export function inlineReferences(
  root: unknown,
  components: Readonly<Record<string, unknown>>,
  adjust: (schema: Record<string, unknown>) => JsonSchema,
): JsonSchema {
  const inline = (node: unknown, visiting: readonly string[]): JsonSchema => {
    if (!isPlainObject(node)) return {};
    const { $ref, allOf, ...own } = node;
    const inner = (child: unknown): JsonSchema => inline(child, visiting);
    const name = typeof $ref === "string" ? ($ref.split("/").at(-1) as string) : undefined;
    const referenced = name && !visiting.includes(name) ? inline(components[name], [...visiting, name]) : {};
    const schema: Record<string, unknown> = Object.assign(
      {},
      referenced,
      ...(Array.isArray(allOf) ? allOf.map(inner) : []),
      own,
    );
    if (isPlainObject(own.properties))
      schema.properties = Object.fromEntries(
        Object.entries(own.properties).map(([key, child]) => [key, inner(child)]),
      );
    if (own.items) schema.items = inner(own.items);
    if (isPlainObject(own.additionalProperties))
      schema.additionalProperties = inner(own.additionalProperties);
    for (const keyword of ["anyOf", "oneOf", "prefixItems"]) {
      const branches = own[keyword];
      if (Array.isArray(branches)) schema[keyword] = branches.map(inner);
    }
    return adjust(schema);
  };
  return inline(root, []);
}
