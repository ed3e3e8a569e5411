import { extname } from "node:path";
import type { JsonSchema } from "@replicate-agent/core";
import { filesIn, mapLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import mime from "mime";
import { plainPath } from "../../values/copied-path.js";
import type { Recipient } from "../../values/schema/conform.js";
import { allows, itemsOf, propertyOf, takesFiles } from "../../values/schema/shape.js";

type Inputs = Record<string, unknown>;

/** Some models take a file's URL at an input that their schema calls plain text. */
export function isUrlInput(name: string, schema: JsonSchema | undefined): schema is JsonSchema {
  return (
    /urls?$/i.test(name) &&
    schema !== undefined &&
    !takesFiles(schema) &&
    allows(itemsOf(schema) ?? schema, "string")
  );
}

/** Turns each URL input that is given a file, or a path to a file, into a file input. Other text is sent as it is. */
export function withFilesAtUrlInputs(
  given: Inputs,
  schema: JsonSchema,
  recipient: Recipient,
): [Inputs, JsonSchema] {
  const inputs = { ...given };
  let { properties } = schema;
  for (const name of Object.keys(given)) {
    const wanted = propertyOf(schema, name);
    if (!isUrlInput(name, wanted)) continue;
    inputs[name] = mapLeaves(given[name], (leaf) =>
      isText(leaf) ? fileNamedBy(leaf, name, recipient) : leaf,
    );
    if (filesIn(inputs[name]).length === 0) continue;
    const file = { type: "string", format: "uri" };
    properties = { ...properties, [name]: itemsOf(wanted) ? { ...wanted, items: file } : file };
  }
  return [inputs, properties === schema.properties ? schema : { ...schema, properties }];
}

function fileNamedBy(text: string, input: string, { openFile }: Recipient): unknown {
  const path = plainPath(text);
  if (path === "" || /^(?!file:)[a-z][a-z\d+.-]+:/i.test(path)) return text;
  try {
    return openFile(text, input);
  } catch (error) {
    // The model could not read the path of a picture, sound or clip, so that is refused rather than paid for.
    if (
      /^(image|audio|video)\//.test(mime.getType(extname(path)) ?? "") &&
      !/^[\w-]+(\.[\w-]+)+\//.test(path)
    )
      throw error;
    return text;
  }
}
