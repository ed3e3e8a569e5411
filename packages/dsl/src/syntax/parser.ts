import { ExpressionSyntaxError, type Location, limitError, UnsafeExpressionError } from "../errors.js";
import type { Limits } from "../limits.js";
import { refuseMisleadingComparisons } from "./misleading-comparisons.js";
import { refuseUnsafeKey } from "./safety.js";
import { TokenCursor } from "./token-cursor.js";
import type {
  ArithmeticOperator,
  Clause,
  ComparisonOperator,
  Entry,
  Keyword,
  Link,
  Node,
  Target,
} from "./tree.js";

const CONSTANTS = new Map(
  Object.entries({ True: true, true: true, False: false, false: false, None: null, null: null }),
);
const END = "";

export function parse(source: string, limits: Limits): Node {
  if (source.length > limits.maxSourceLength) {
    throw limitError("maxSourceLength", limits, { source, position: limits.maxSourceLength });
  }
  return new Parser(source, limits).whole();
}

/** Recursive descent, with one method for each level of precedence, loosest first. */
class Parser {
  private readonly tokens: TokenCursor;
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly limits: Limits,
  ) {
    this.tokens = new TokenCursor(source);
  }

  whole(): Node {
    const node = this.tupleFrom(this.expression(), END);
    if (!this.tokens.isAt(END)) this.tokens.fail("an operator or the end");
    return node;
  }

  private expression(): Node {
    return this.nested(() => {
      const whenTrue = this.disjunction();
      const { position } = this.tokens;
      if (!this.tokens.accept("if")) return whenTrue;
      const test = this.disjunction();
      this.tokens.expect("else");
      return { kind: "conditional", test, whenTrue, whenFalse: this.expression(), position };
    });
  }

  private disjunction(): Node {
    return this.logical("or", () => this.logical("and", () => this.negation()));
  }

  private logical(operator: "and" | "or", operand: () => Node): Node {
    const first = operand();
    const operands = [first];
    while (this.tokens.accept(operator)) operands.push(operand());
    return operands.length === 1 ? first : { kind: "logical", operator, operands, position: first.position };
  }

  private negation(): Node {
    const { position } = this.tokens;
    if (!this.tokens.accept("not")) return this.comparison();
    return { kind: "unary", operator: "not", operand: this.nested(() => this.negation()), position };
  }

  private comparison(): Node {
    const first = this.sum();
    const links = this.links(
      () => this.comparisonOperator(),
      () => this.sum(),
    );
    refuseMisleadingComparisons(first, links, this.source);
    return links.length === 0 ? first : { kind: "comparison", first, links, position: first.position };
  }

  private comparisonOperator(): ComparisonOperator | undefined {
    if (this.tokens.accept("is")) return this.tokens.accept("not") ? "is not" : "is";
    if (!this.tokens.accept("not")) return this.tokens.accept("==", "!=", "<", "<=", ">", ">=", "in");
    this.tokens.expect("in");
    return "not in";
  }

  private sum(): Node {
    return this.arithmetic(["+", "-"], () => this.arithmetic(["*", "/", "//", "%"], () => this.signed()));
  }

  private arithmetic(operators: ArithmeticOperator[], operand: () => Node): Node {
    const first = operand();
    const links = this.links(() => this.tokens.accept(...operators), operand);
    return links.length === 0 ? first : { kind: "arithmetic", first, links, position: first.position };
  }

  private signed(): Node {
    const { position } = this.tokens;
    const operator = this.tokens.accept("-", "+");
    if (!operator) return this.power();
    return { kind: "unary", operator, operand: this.nested(() => this.signed()), position };
  }

  private power(): Node {
    const first = this.trailers(this.atom());
    const links = this.links(
      () => this.tokens.accept("**"),
      () => this.nested(() => this.signed()),
    );
    return links.length === 0 ? first : { kind: "arithmetic", first, links, position: first.position };
  }

  /** Any number of `.key`, `.method(…)` and `[…]` after a value. */
  private trailers(object: Node): Node {
    if (this.tokens.isAt("(")) {
      throw new UnsafeExpressionError(
        "Only built-in functions and methods can be called",
        this.at(this.tokens.position),
      );
    }
    const opener = this.tokens.accept(".", "[");
    if (!opener) return object;
    const node = opener === "." ? this.member(object) : this.subscript(object);
    return this.nested(() => this.trailers(node));
  }

  private member(object: Node): Node {
    const { position } = this.tokens;
    const name = this.tokens.expectName();
    if (this.tokens.accept("(")) return this.call(name, object, position);
    return { kind: "subscript", object, key: { kind: "literal", value: name, position }, position };
  }

  private subscript(object: Node): Node {
    const { position } = this.tokens;
    const omitted: Node = { kind: "literal", value: null, position };
    const bound = (): Node => (this.tokens.isAt(":", "]") ? omitted : this.expression());
    const start = this.tokens.isAt(":") ? omitted : this.expression();
    if (!this.tokens.accept(":")) {
      this.tokens.expect("]");
      refuseUnsafeKey(start, this.source);
      return { kind: "subscript", object, key: start, position };
    }
    const stop = bound();
    const step = this.tokens.accept(":") ? bound() : omitted;
    this.tokens.expect("]");
    return { kind: "slice", object, start, stop, step, position };
  }

  private call(name: string, receiver: Node | undefined, position: number): Node {
    const args: Node[] = [];
    const keywords: Keyword[] = [];
    while (!this.tokens.isAt(")")) {
      if (this.tokens.peek(1).text === "=") keywords.push(this.keyword());
      else if (keywords.length > 0) this.tokens.fail("another name=value argument");
      else args.push(this.argument(args.length === 0));
      if (!this.tokens.accept(",")) break;
    }
    this.tokens.expect(")");
    if (name === "get" && args[0]) refuseUnsafeKey(args[0], this.source);
    return { kind: "call", name, receiver, args, keywords, position };
  }

  private keyword(): Keyword {
    const { position } = this.tokens;
    const name = this.tokens.expectName();
    this.tokens.expect("=");
    return { name, value: this.expression(), position };
  }

  private argument(isFirst: boolean): Node {
    const element = this.expression();
    if (!this.tokens.isAt("for")) return element;
    const generator = this.comprehension("generator", element);
    if (isFirst && !this.tokens.isAt(",")) return generator;
    throw new ExpressionSyntaxError(
      "A generator beside other arguments needs its own parentheses",
      this.at(element.position),
    );
  }

  private atom(): Node {
    const token = this.tokens.peek();
    const { position } = token;
    if (token.kind === "string") return { kind: "literal", value: this.adjacentStrings(), position };
    if (token.kind === "name") {
      const name = this.tokens.expectName();
      return this.tokens.accept("(")
        ? this.call(name, undefined, position)
        : { kind: "name", name, position };
    }
    if (this.tokens.accept("(")) return this.closedBy(")", this.parenthesized(position));
    if (this.tokens.accept("[")) return this.closedBy("]", this.list(position));
    if (this.tokens.accept("{")) return this.closedBy("}", this.dict(position));

    const value = token.kind === "number" ? token.value : CONSTANTS.get(token.text);
    if (value === undefined) return this.tokens.fail("a value");
    this.tokens.next();
    return { kind: "literal", value, position };
  }

  private adjacentStrings(): string {
    let text = "";
    for (let token = this.tokens.peek(); token.kind === "string"; token = this.tokens.peek()) {
      text += token.value;
      this.tokens.next();
    }
    return text;
  }

  private parenthesized(position: number): Node {
    if (this.tokens.isAt(")")) return { kind: "list", items: [], position };
    const first = this.expression();
    return this.tokens.isAt("for") ? this.comprehension("generator", first) : this.tupleFrom(first, ")");
  }

  private tupleFrom(first: Node, closer: string): Node {
    if (!this.tokens.isAt(",")) return first;
    return {
      kind: "list",
      items: this.separated(first, closer, () => this.expression()),
      position: first.position,
    };
  }

  private list(position: number): Node {
    if (this.tokens.isAt("]")) return { kind: "list", items: [], position };
    const first = this.expression();
    if (this.tokens.isAt("for")) return this.comprehension("list", first);
    return { kind: "list", items: this.separated(first, "]", () => this.expression()), position };
  }

  private dict(position: number): Node {
    if (this.tokens.isAt("}")) return { kind: "dict", entries: [], position };
    const first = this.entry();
    if (this.tokens.isAt("for")) {
      return this.comprehension("dict", { kind: "list", items: [first.key, first.value], position });
    }
    return { kind: "dict", entries: this.separated(first, "}", () => this.entry()), position };
  }

  private entry(): Entry {
    const key = this.expression();
    if (this.tokens.isAt(",", "}", "for")) {
      throw new ExpressionSyntaxError(
        "There are no sets; write a list, or key: value",
        this.at(key.position),
      );
    }
    this.tokens.expect(":");
    refuseUnsafeKey(key, this.source);
    return { key, value: this.expression() };
  }

  private comprehension(builds: "list" | "dict" | "generator", element: Node): Node {
    return { kind: "comprehension", builds, element, clauses: this.clauses(), position: element.position };
  }

  private clauses(): Clause[] {
    const { position } = this.tokens;
    if (!this.tokens.accept("for")) return [];
    return this.nested(() => {
      const target = this.targets("in");
      this.tokens.expect("in");
      const iterable = this.disjunction();
      const conditions: Node[] = [];
      while (this.tokens.accept("if")) conditions.push(this.disjunction());
      return [{ target, iterable, conditions, position }, ...this.clauses()];
    });
  }

  private targets(closer: string): Target {
    const first = this.target();
    return this.tokens.isAt(",") ? this.separated(first, closer, () => this.target()) : first;
  }

  private target(): Target {
    if (!this.tokens.accept("(")) return this.tokens.expectName();
    return this.closedBy(
      ")",
      this.nested(() => this.targets(")")),
    );
  }

  private links<Operator>(nextOperator: () => Operator | undefined, operand: () => Node): Link<Operator>[] {
    const links: Link<Operator>[] = [];
    for (;;) {
      const { position } = this.tokens;
      const operator = nextOperator();
      if (!operator) return links;
      links.push({ operator, operand: operand(), position });
    }
  }

  /** `first` and the items after it, allowing a trailing comma. Leaves `closer` unread. */
  private separated<Item>(first: Item, closer: string, item: () => Item): Item[] {
    const items = [first];
    while (this.tokens.accept(",") && !this.tokens.isAt(closer)) items.push(item());
    return items;
  }

  private closedBy<Inner>(closer: string, inner: Inner): Inner {
    this.tokens.expect(closer);
    return inner;
  }

  /** Every recursion goes through here, which bounds the stack in all later stages too. */
  private nested<Inner>(parseInner: () => Inner): Inner {
    this.depth++;
    if (this.depth > this.limits.maxDepth)
      throw limitError("maxDepth", this.limits, this.at(this.tokens.position));
    const inner = parseInner();
    this.depth--;
    return inner;
  }

  private at(position: number): Location {
    return { source: this.source, position };
  }
}
