import { DefinitionError, findLeaves } from "@replicate-agent/core";
import type { MappedInput } from "../dataflow/compile.js";
import { hasKey, type Scope } from "../dataflow/scope.js";
import { isText } from "../values/text.js";

/** `{{ name }}` and `${name}`, as other tools write a hole. */
const OTHER_HOLE = /(?:\{\{|\$\{)\s*(([A-Za-z_]\w*)[\w.]*)\s*\}\}?/g;

/** A hole that is not written as one would be sent, and paid for, as it stands. */
export function assertNoStrayHoles(input: MappedInput, scope: Scope): void {
  // Some models take a template of their own.
  if (input.kind !== "with" || /template/i.test(input.name)) return;
  const literals = findLeaves(input.value, isText).flatMap(
    (text) => input.templates.get(text)?.parts.filter(isText) ?? text,
  );
  for (const [written, path, name = ""] of literals.flatMap((text) => [...text.matchAll(OTHER_HOLE)])) {
    if (
      !(
        ["input", "output", "steps"].includes(name) ||
        Object.hasOwn(scope.locals, name) ||
        hasKey(scope.input, name)
      )
    )
      continue;
    throw new DefinitionError(
      `${written} would be sent as it stands. Did you mean \${{ ${path} }}? To send it all the same, write \${{ "${written}" }}.`,
      { code: "stray_hole" },
    );
  }
}
