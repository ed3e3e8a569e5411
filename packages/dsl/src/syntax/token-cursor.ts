import { type Token, tokenize } from "./lexer.js";
import { unexpectedToken } from "./unexpected-token.js";

/** The parser's place in the tokens. Past the last one it keeps giving an `end` token. */
export class TokenCursor {
  readonly #source: string;
  readonly #tokens: Token[];
  readonly #end: Token;
  #index = 0;

  constructor(source: string) {
    this.#source = source;
    this.#tokens = tokenize(source);
    this.#end = { kind: "end", text: "", position: source.length };
  }

  get position(): number {
    return this.peek().position;
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#index + ahead] ?? this.#end;
  }

  next(): Token {
    return this.#tokens[this.#index++] ?? this.#end;
  }

  isAt(...symbols: string[]): boolean {
    const { kind, text } = this.peek();
    return kind !== "name" && symbols.includes(text);
  }

  /** Takes the next token if it is one of `symbols`, and says which. */
  accept<Text extends string>(...symbols: Text[]): Text | undefined {
    return this.isAt(...symbols) ? (this.next().text as Text) : undefined;
  }

  expect(symbol: string): void {
    if (!this.accept(symbol)) this.fail(`"${symbol}"`);
  }

  expectName(): string {
    return this.peek().kind === "name" ? this.next().text : this.fail("a name");
  }

  fail(expected: string): never {
    throw unexpectedToken(this.peek(), expected, this.#source);
  }
}
