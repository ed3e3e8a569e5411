import { DefinitionError, findLeaves, InputError } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { credentialsIn, isSecretInput } from "../../values/credential-names.js";
import { hasKey } from "../../values/data.js";
import { mapText } from "../../values/secrets.js";
import type { MappedInput } from "../../workflow/expressions.js";
import type { ExpressionScope } from "../expression-scope.js";
import type { Target } from "../target.js";

/** Matches `{{ name }}` and `${name}`, which is how other tools write a template expression. */
const OTHER_TEMPLATE = /(?:\{\{|\$\{)\s*(([A-Za-z_]\w*)[\w.]*)\s*\}\}?/g;

/** Refuses a template expression in another tool's syntax, which would be sent to a paid model as literal text. */
export function assertNoStrayTemplates(input: MappedInput, scope: ExpressionScope): void {
  // Some models take a template of their own.
  if (input.kind !== "with" || /template/i.test(input.name)) return;
  const literals = findLeaves(input.value, isText).flatMap(
    (text) => input.templates.get(text)?.parts.filter(isText) ?? text,
  );
  for (const [written, path, name = ""] of literals.flatMap((text) => [...text.matchAll(OTHER_TEMPLATE)])) {
    if (
      !(
        ["input", "output", "steps", "secrets"].includes(name) ||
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

/** `${NAME}` or `$NAME`, as a shell writes an environment variable. */
const SHELL_VARIABLE = /\$(?:\{(?:env[.:])?([A-Z_][A-Z\d_]*)(?::-[^}]*)?\}|([A-Z][A-Z\d]*_[A-Z\d_]+)\b)/g;

/**
 * Refuses an environment variable that is written as in a shell, where a credential is meant. In a sentence, such as
 * a prompt about scripts, it is ordinary text.
 */
export function assertNoShellVariables(input: string, value: unknown, { agent, model }: Target): void {
  const isSecret = isSecretInput(input, agent.inputSchema, model?.info.inputSchema);
  mapText(value, (text, name) => {
    for (const [written, braced, bare = ""] of /^(\S+ )?\S+$/.test(text)
      ? text.matchAll(SHELL_VARIABLE)
      : []) {
      const variable = braced ?? bare;
      const isMeant =
        isSecret ||
        isSecretInput(name) ||
        /TOKEN|KEY|SECRET|PASS/.test(variable) ||
        (braced && written === text);
      if (!isMeant) continue;
      throw new DefinitionError(
        `A variable that is written as in a shell would be sent as it stands. To read it, write \${{ secrets.${variable} }}.`,
        { code: "stray_hole" },
      );
    }
    return text;
  });
}

/**
 * Refuses a credential in the run's input that only names a variable. An input is never a template, and a shell does
 * not expand variables inside single quotes.
 */
export function assertNoVariablesInInput(input: unknown): void {
  for (const [name, text] of credentialsIn(input)) {
    const variable = /^\$(?:\{+\s*(?:secrets\.)?(\w+)\s*\}+|([A-Z]+_[A-Z\d_]+))$/
      .exec(text)
      ?.slice(1)
      .join("");
    if (variable === undefined) continue;
    throw new InputError(
      `The input "${name}" names a variable, and would be sent as it stands. Give its value, or write \${{ secrets.${variable} }} in the definitions.`,
      { code: "stray_hole" },
    );
  }
}
