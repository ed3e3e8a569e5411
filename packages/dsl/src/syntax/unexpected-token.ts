import { type ExpressionError, ExpressionSyntaxError, excerpt, UnsafeExpressionError } from "../errors.js";
import type { Token } from "./lexer.js";

const ASSIGNMENT = /^(?:\*\*|\/\/|<<|>>|[-+*/%&|^@:])?=$|^del$/;

const HINTS: readonly (readonly [RegExp, string])[] = [
  [/^&&?$/, 'write "and"'],
  [/^\|\|?$/, 'write "or"'],
  [/^!$/, 'write "not"'],
  [/^===$/, 'write "=="'],
  [/^!==$/, 'write "!="'],
  [/^\?$/, 'write "a if condition else b"'],
  [/^\?[?.]$/, 'write x.get("key", default) for a key that may be missing'],
  [/^=>$/, 'write a comprehension, or ">=" to compare'],
  [/^\^$/, 'write "**" for a power'],
  [/^(?:<<|>>|~)$/, "there are no bitwise operators"],
  [/^[“”‘’„«»]$/, "replace smart quotes with straight ones, ' or \""],
  [/^`$/, "put strings in ' or \" quotes"],
  [/^\$\{\{$/, "this is already an expression, so leave out ${{ and }}"],
  [/^#$/, "there are no comments"],
];

/** The most helpful error for a token that the grammar does not allow where it stands. */
export function unexpectedToken(token: Token, expected: string, source: string): ExpressionError {
  const location = { source, position: token.position };
  if (token.kind === "end") {
    return new ExpressionSyntaxError(`Expected ${expected} but the expression ended`, location);
  }
  if (ASSIGNMENT.test(token.text)) {
    const hint = token.text === "=" ? '; write "==" to compare' : "";
    return new UnsafeExpressionError(`Assignment with "${token.text}" is not allowed${hint}`, location);
  }
  const hint = HINTS.find(([pattern]) => pattern.test(token.text))?.[1] ?? `expected ${expected}`;
  const found = token.kind === "string" ? `string ${excerpt(token.value)}` : excerpt(token.text);
  return new ExpressionSyntaxError(`Unexpected ${found}; ${hint}`, location);
}
