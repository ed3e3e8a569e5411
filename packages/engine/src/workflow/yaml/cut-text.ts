import { isMap, isScalar, isSeq, type Scalar } from "yaml";

/** The keys whose text is sent to a model or shown to a person. */
const PROSE_KEYS = new Set(["with", "defaults", "system_prompt", "approval"]);
/** The keys nested under these keys are the user's own names, which may happen to match `PROSE_KEYS`. */
const OTHER_KEYS = new Set(["output_schema", "input_map", "providers", "mcp_servers"]);

/** In an input schema, only a default is sent to a model. */
const SCHEMA_PROSE_KEYS = new Set(["default"]);

const AFTER_TEXT = /[ \t]+(#+[^\s#]\S*)/y;
const AFTER_NOTHING = /[ \t]*(#[\da-f]{6}(?:[\da-f]{2})?)\b/iy;

export interface CutText {
  readonly offset: number;
  /** The first word of what YAML takes for a comment. */
  readonly word: string;
}

/** Finds the first unquoted text whose end YAML reads as a comment, as in `a mug in #ff0000` or `post it with #tea`. */
export function findCutText(
  text: string,
  root: unknown,
  aliases: ReadonlyMap<unknown, unknown>,
): CutText | undefined {
  const search = (given: unknown, isProse: boolean, proseKeys: ReadonlySet<string>): CutText | undefined => {
    const node = aliases.get(given) ?? given;
    if (isScalar(node)) return isProse ? cutAfter(text, node) : undefined;
    for (const item of isSeq(node) ? node.items : []) {
      const found = search(item, isProse, proseKeys);
      if (found) return found;
    }
    for (const { key, value } of isMap(node) ? node.items : []) {
      const name = isScalar(key) ? String(key.value) : "";
      const inner = name === "input_schema" ? SCHEMA_PROSE_KEYS : proseKeys;
      const found =
        (isProse || !OTHER_KEYS.has(name)) && search(value, isProse || proseKeys.has(name), inner);
      if (found) return found;
    }
    return undefined;
  };
  return search(root, false, PROSE_KEYS);
}

function cutAfter(text: string, { type, value, source, range }: Scalar): CutText | undefined {
  if (type !== "PLAIN" || !range || (source !== "" && typeof value !== "string")) return undefined;
  const pattern = source === "" ? AFTER_NOTHING : AFTER_TEXT;
  pattern.lastIndex = range[1];
  const word = pattern.exec(text)?.[1];
  return word === undefined ? undefined : { offset: range[1], word };
}
