import {
  type CollectContext,
  isPlainObject,
  type JobSuccess,
  type JsonSchema,
  ProviderError,
  replaceLeaves,
} from "@replicate-agent/core";
import { isLink } from "../jobs/links.js";
import { saveOutputFile } from "../jobs/output-files.js";
import { areFileFields, isFalFileUrl, isUrlName } from "./file-objects.js";
import { FILE_LIFETIME_MS, REMOVED } from "./result.js";
import type { Settings } from "./settings.js";

/** The output in its own shape, with a saved file in place of each of fal's file objects. */
export async function collectOutput(
  settings: Settings,
  { output, expiresAt = Date.now() + FILE_LIFETIME_MS }: JobSuccess,
  schema: JsonSchema | undefined,
  context: CollectContext,
): Promise<unknown> {
  if (output === REMOVED) throw expired();
  const marked = markFiles(output, schema ? [schema] : [], "", settings.origin);
  return replaceLeaves(
    marked,
    (leaf) => leaf instanceof FileLink,
    ({ link }) => saveOutputFile(settings, link, { keptUntil: expiresAt, expired }, context),
  );
}

/** Holds the place of a file, so that text which quotes the same link stays text. */
class FileLink {
  constructor(readonly link: string) {}
}

/**
 * @param described The schemas that the value may follow. There are none where the endpoint's document is broken.
 * @param name The name of the field that holds the value, or holds the list that it is in.
 */
function markFiles(value: unknown, described: readonly JsonSchema[], name: string, origin: string): unknown {
  const schemas = described.flatMap(branchesOf);
  const isFals = (link: string): boolean => link.startsWith("data:") || isFalFileUrl(new URL(link), origin);
  const isMarked = schemas.some(({ format }) => format === "uri");

  // A few models give a file as a bare link. It would expire, so it is saved too.
  if (isLink(value)) return (isMarked || isUrlName(name)) && isFals(value) ? new FileLink(value) : value;
  if (Array.isArray(value)) {
    const items = schemas.flatMap((schema) => (schema.items ? [schema.items] : []));
    return value.map((item) => markFiles(item, items, name, origin));
  }
  if (!isPlainObject(value)) return value;

  if (isLink(value.url)) {
    const isOtherObject = schemas.some(({ properties }) => properties?.url);
    if (isMarked || (!isOtherObject && (areFileFields(Object.keys(value)) || isFals(value.url))))
      return new FileLink(value.url);
  }
  const schemasAt = (key: string): JsonSchema[] =>
    schemas.map((schema) => schema.properties?.[key] ?? schema.additionalProperties).filter(isPlainObject);
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, markFiles(field, schemasAt(key), key, origin)]),
  );
}

function branchesOf(schema: JsonSchema): JsonSchema[] {
  const branches: JsonSchema[] = [schema.anyOf, schema.oneOf].flat().filter(isPlainObject);
  return [schema, ...branches.flatMap(branchesOf)];
}

function expired(): ProviderError {
  return new ProviderError(
    "The request succeeded, but fal deleted its output before it was fetched. Nothing was bought again; resuming will buy it anew.",
    { code: "output_expired" },
  );
}
