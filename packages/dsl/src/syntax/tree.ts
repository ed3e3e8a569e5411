export type ArithmeticOperator = "+" | "-" | "*" | "/" | "//" | "%" | "**";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "is" | "is not";

/** A node of the syntax tree. `position` is where an error in that node should point. */
export type Node = { readonly position: number } & (
  | { kind: "literal"; value: string | number | boolean | null }
  | { kind: "name"; name: string }
  | { kind: "list"; items: Node[] }
  | { kind: "dict"; entries: Entry[] }
  | { kind: "unary"; operator: "-" | "+" | "not"; operand: Node }
  | { kind: "arithmetic"; first: Node; links: Link<ArithmeticOperator>[] }
  | { kind: "comparison"; first: Node; links: Link<ComparisonOperator>[] }
  | { kind: "logical"; operator: "and" | "or"; operands: Node[] }
  | { kind: "conditional"; test: Node; whenTrue: Node; whenFalse: Node }
  | { kind: "subscript"; object: Node; key: Node }
  | { kind: "slice"; object: Node; start: Node; stop: Node; step: Node }
  | { kind: "call"; name: string; receiver: Node | undefined; args: Node[]; keywords: Keyword[] }
  | { kind: "comprehension"; builds: "list" | "dict" | "generator"; element: Node; clauses: Clause[] }
);

export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

/** One operator of a chain such as `a + b - c`. Chains are flat, so their length adds no depth. */
export interface Link<Operator> {
  readonly operator: Operator;
  readonly operand: Node;
  readonly position: number;
}

export interface Entry {
  readonly key: Node;
  readonly value: Node;
}

export interface Keyword {
  readonly name: string;
  readonly value: Node;
  readonly position: number;
}

/** What `for` binds: a name, or a tuple of targets to unpack into. */
export type Target = string | Target[];

/** `for target in iterable if condition …`. A dict comprehension's element is a `[key, value]` list. */
export interface Clause {
  readonly target: Target;
  readonly iterable: Node;
  readonly conditions: Node[];
  readonly position: number;
}
