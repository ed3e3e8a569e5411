import { DefinitionError, messageOf, type Origin } from "@replicate-agent/core";
import { excerpt } from "@replicate-agent/core/internal";
import {
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
} from "yaml";
import { findCutText } from "./cut-text.js";

const YAML_LIMITS = { depth: 100, aliases: 1000, expandedNodes: 2_000_000, tokens: 500_000 } as const;

export type Path = readonly PropertyKey[];

/** A YAML or JSON file's data, and the lines that its parts came from. */
export class SourceFile {
  readonly data: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document.Parsed;
  private readonly aliases = new Map<Node, Node>();

  constructor(
    readonly name: string,
    text: string,
  ) {
    const tokens = this.parse(text);
    for (const token of tokens) this.assertShallow(token, 0);

    // The library's own test for repeated keys takes quadratic time.
    const composer = new Composer({ merge: true, uniqueKeys: false });
    const [first, ...others] = withoutStackTraces(() => [...composer.compose(tokens, true, text.length)]);
    this.document = first as Document.Parsed;
    const [problem] = [...this.document.errors, ...this.document.warnings];
    if (problem) throw this.errorAt(problem.pos[0], `${problem.message}.${hintFor(text, problem.pos[0])}`);

    const second = others.find(({ contents }) => !isScalar(contents) || contents.value !== null);
    if (second)
      throw this.errorAt(second.range[0], "a file holds one YAML document, and a second starts here.");
    this.inspect();

    const cut = findCutText(text, this.document.contents, this.aliases);
    if (cut) {
      throw this.errorAt(
        cut.offset,
        `YAML reads "${excerpt(cut.word, 40)}" and the rest of the line as a comment. Put the whole text in quotes or, if it is a comment, a space after the #.`,
      );
    }

    try {
      this.data = this.document.toJS({ maxAliasCount: -1 });
    } catch (cause) {
      throw this.errorAt(0, messageOf(cause));
    }
  }

  /** The line of the key or item at `path`, or of the nearest part above it. */
  line(path: Path): number {
    return this.lineOf(this.find(path).offset);
  }

  origin(path: Path): Origin {
    const { node, offset } = this.find(path);
    const lines: Record<string, number> = {};
    const record = (map: unknown, prefix: string, depth: number): void => {
      for (const { key, value } of isMap(map) && depth > 0 ? map.items : []) {
        if (!isScalar(key)) continue;
        lines[`${prefix}${String(key.value)}`] = this.lineOf(key.range?.[0] ?? offset);
        record(value, `${prefix}${String(key.value)}.`, depth - 1);
      }
    };
    record(node, "", 3);
    return { file: this.name, line: this.lineOf(offset), lines };
  }

  error(path: Path, message: string, code: string): DefinitionError {
    return new DefinitionError(`${this.name}:${this.line(path)}: ${message}`, { code });
  }

  /** Each token costs the library hundreds of bytes, so they are counted while the file is parsed. */
  private parse(text: string): CST.Token[] {
    const parser = new Parser(this.lines.addNewLine);
    const tokens: CST.Token[] = [];
    let count = 0;
    this.lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) tokens.push(token);
      count += tokensIn(lexeme);
      if (count > YAML_LIMITS.tokens) {
        throw this.errorAt(
          parser.offset,
          `the file passes the limit of ${YAML_LIMITS.tokens} tokens (values, punctuation and spacing) here. Give long lists as the run's input, or as the rows of a batch.`,
          "too_large",
        );
      }
    }
    return [...tokens, ...parser.end()];
  }

  private find(path: Path): { node: unknown; offset: number } {
    let node: unknown = this.document.contents;
    let offset = this.document.contents?.range[0] ?? 0;
    for (const part of path) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(part))
        : undefined;
      const marker = isSeq(node) ? node.items[part as number] : pair?.key;
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
      const next = pair ? pair.value : marker;
      node = this.aliases.get(next as Node) ?? next;
    }
    return { node, offset };
  }

  private assertShallow(token: CST.Token | null | undefined, depth: number): void {
    if (token?.type === "document") this.assertShallow(token.value, depth);
    if (!CST.isCollection(token)) return;
    if (depth >= YAML_LIMITS.depth) {
      throw this.errorAt(
        token.offset,
        `this is nested deeper than the limit of ${YAML_LIMITS.depth} levels.`,
        "too_large",
      );
    }
    for (const { key, value } of token.items)
      for (const child of [key, value]) this.assertShallow(child, depth + 1);
  }

  /** Refuses repeated keys, and aliases that are unknown, circular, too many or too large when written out. */
  private inspect(): void {
    const anchors = new Map<string, Node>();
    const sizes = new Map<unknown, number>();
    const measure = (node: unknown): number => {
      if (!isNode(node)) return 0;
      const offset = node.range?.[0] ?? 0;

      if (isAlias(node)) {
        const target = anchors.get(node.source);
        const size = sizes.get(target);
        if (!target || size === undefined)
          throw this.errorAt(offset, `*${node.source} names no finished anchor above it.`);
        this.aliases.set(node, target);
        if (this.aliases.size <= YAML_LIMITS.aliases) return size;
        throw this.errorAt(
          offset,
          `the file has more than the limit of ${YAML_LIMITS.aliases} aliases.`,
          "too_large",
        );
      }

      if (node.anchor) anchors.set(node.anchor, node);
      if (isMap(node))
        this.assertKeys(
          node.items.map(({ key }) => key),
          offset,
        );

      const children = isMap(node)
        ? node.items.flatMap(({ key, value }) => [key, value])
        : isSeq(node)
          ? node.items
          : [];
      const own = isScalar(node) ? 1 + Math.floor(String(node.value).length / 50) : 1;
      const size = children.reduce((total: number, child) => total + measure(child), own);
      if (size > YAML_LIMITS.expandedNodes) {
        throw this.errorAt(
          offset,
          `with its aliases written out, this passes the limit of ${YAML_LIMITS.expandedNodes} values.`,
          "too_large",
        );
      }

      if (node.anchor) sizes.set(node, size);
      return size;
    };
    measure(this.document.contents);
  }

  private assertKeys(keys: readonly unknown[], offset: number): void {
    const seen = new Set<string>();
    for (const key of keys) {
      const at = (isNode(key) && key.range?.[0]) || offset;
      if (!isScalar(key))
        throw this.errorAt(
          at,
          'a key must be plain text. Put a value that starts with {{ in quotes, as "${{ … }}".',
        );
      const name = String(key.source ?? key.value);
      if (seen.has(name) && name !== "<<") throw this.errorAt(at, `the key "${name}" is repeated.`);
      seen.add(name);
    }
  }

  private lineOf(offset: number): number {
    return this.lines.linePos(offset).line;
  }

  private errorAt(offset: number, message: string, code: string = "bad_syntax"): DefinitionError {
    return new DefinitionError(`${this.name}:${this.lineOf(offset)}: ${message}`, { code });
  }
}

/**
 * Counts a lexeme's tokens. A line of a long text, or 20 characters in double quotes, costs the library as much as a
 * token.
 */
function tokensIn(lexeme: string): number {
  if (lexeme === CST.SCALAR) return 0;
  let count = lexeme.startsWith('"') ? Math.ceil(lexeme.length / 20) : 1;
  for (let at = lexeme.indexOf("\n", 1); at !== -1; at = lexeme.indexOf("\n", at + 1)) count += 1;
  return count;
}

/** The library makes an Error for every mistake, and their stack traces would take most of its time and memory. */
function withoutStackTraces<T>(work: () => T): T {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = limit;
  }
}

/**
 * Advice for the mistakes that come from pasting text out of a page or a chat, which the parser's own errors do not
 * explain.
 */
const PASTED: readonly (readonly [RegExp, string])[] = [
  [/^```/m, "Remove the ``` lines around it."],
  [/[:-]\u00a0|^ *\u00a0/m, "The file has a no-break space where a space belongs."],
  [/^\s*\/\//m, "A comment starts with #, not with //."],
];

function hintFor(text: string, offset: number): string {
  const pasted = PASTED.find(([pattern]) => pattern.test(text));
  if (pasted) return ` ${pasted[1]}`;
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1)[0] ?? "";
  return /:\s+[^"'\s].*(\$\{\{|: )/.test(line)
    ? " Put text that holds a colon or a ${{ template }} in quotes."
    : "";
}
