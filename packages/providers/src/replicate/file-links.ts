import { findLeaves, isPlainObject, type JsonSchema, type OutputType } from "@replicate-agent/core";
import { isLink } from "../jobs/links.js";
import { isFileUrl } from "./hosts.js";
import type { PredictionSuccess } from "./result.js";

const MEDIA: readonly (OutputType | undefined)[] = ["image", "audio", "video"];

/** The information that decides which links in an output are files. */
export interface FileHints {
  /** The API's origin. */
  readonly origin: string;
  readonly outputType: OutputType | undefined;
  /** Getting the schema may need a request, so this is called only if the other hints leave a link in doubt. */
  readonly outputSchema: () => Promise<JsonSchema | undefined>;
}

/** The links and data URIs in an output that are files to save. Any other link is text. */
export async function findFileLinks(
  { output, expiresAt, echoes = [] }: PredictionSuccess,
  { origin, outputType, outputSchema }: FileHints,
): Promise<Set<string>> {
  const isMedia = MEDIA.includes(outputType);
  // Only a language model's text has no expiry, and it stays text even if it is all one link.
  if (expiresAt === undefined && !isMedia) return new Set();
  // An upload's URL gives the file's metadata, and only with the token.
  const links = findLeaves(output, isLink).filter(
    (link) => !(echoes.includes(link) && link.startsWith(`${origin}/v1/`)),
  );
  const made = links.filter((link) => !echoes.includes(link));
  const known = new Set<unknown>([
    ...made.filter((link) => link.startsWith("data:") || isFileUrl(new URL(link), origin)),
    ...(isMedia ? [output].flat() : []),
  ]);
  if (links.some((link) => !known.has(link))) {
    for (const value of valuesMarkedAsFiles(output, await outputSchema())) known.add(value);
  }
  const files = links.filter((link) => known.has(link));
  // An agent that declares a media output must have produced a file. If no hint identifies one, every link that is not
  // an echo of the input counts as a file.
  return new Set(isMedia && files.length === 0 ? made : files);
}

/** Some models give a list where their schema has one file, or the reverse, so the two count as the same. */
function valuesMarkedAsFiles(value: unknown, schema: JsonSchema | undefined): unknown[] {
  if (!schema) return [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesMarkedAsFiles(item, schema));
  const alternatives = [schema.items, schema.anyOf, schema.oneOf].flat().filter(isPlainObject);
  const found = alternatives.flatMap((alternative) => valuesMarkedAsFiles(value, alternative));
  if (!isPlainObject(value)) return schema.format === "uri" ? [value] : found;
  const others = isPlainObject(schema.additionalProperties) ? schema.additionalProperties : undefined;
  const inFields = Object.entries(value).flatMap(([key, field]) =>
    valuesMarkedAsFiles(field, schema.properties?.[key] ?? others),
  );
  return [...found, ...inFields];
}
