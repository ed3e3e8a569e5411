import { type Schema, Validator } from "@cfworker/json-schema";
import { isObject } from "../server/json.js";
import type { FalModel } from "./model.js";

/** An endpoint's OpenAPI document. Like fal's, it names a result route that keeps the sub-path, which the queue refuses. */
export function documentOf({ name, openapi, input = {}, output = {} }: FalModel): object {
  const json = (component: string): object => ({
    content: { "application/json": { schema: { $ref: `#/components/schemas/${component}` } } },
  });
  return (
    openapi ?? {
      openapi: "3.0.4",
      paths: {
        [`/${name}`]: { post: { requestBody: json("ModelInput") } },
        [`/${name}/requests/{request_id}`]: { get: { responses: { 200: json("ModelOutput") } } },
      },
      components: { schemas: { ModelInput: input, ModelOutput: output } },
    }
  );
}

/** The model's input and output schemas with their references followed. A broken one allows anything. */
export function schemasOf(model: FalModel): { input: Schema; output: Schema } {
  const { paths = {}, components } = Object(documentOf(model));
  const resolve = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(resolve);
    if (!isObject(node)) return node;
    if (typeof node.$ref === "string")
      return resolve(components?.schemas?.[node.$ref.replace("#/components/schemas/", "")] ?? {});
    if (node.nullable === true) return { anyOf: [resolve({ ...node, nullable: false }), { type: "null" }] };
    return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, resolve(child)]));
  };
  const [input, output] = [
    paths[`/${model.name}`]?.post?.requestBody,
    paths[`/${model.name}/requests/{request_id}`]?.get?.responses?.[200],
  ].map((body) => resolve(body?.content?.["application/json"]?.schema ?? {}) as Schema);
  return { input: input as Schema, output: output as Schema };
}

/** The items of the 422 that an input gets, in Pydantic's form. A valid input has none. */
export function problemsWith(
  input: Record<string, unknown>,
  { required = [], properties = {} }: Schema,
): object[] {
  const missing = required
    .filter((name) => input[name] === undefined)
    .map((name) => ({ loc: ["body", name], msg: "Field required", type: "missing", input }));
  const wrong = Object.entries(properties).flatMap(([name, schema]) => {
    const value = input[name];
    const error =
      value === undefined ? undefined : new Validator(schema as Schema, "2020-12").validate(value).errors[0];
    return error ? [{ loc: ["body", name], msg: error.error, type: "value_error", input: value }] : [];
  });
  return [...missing, ...wrong];
}
