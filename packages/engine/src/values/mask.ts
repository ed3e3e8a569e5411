import { URL_PASSWORD } from "@replicate-agent/core";
import { credentialsIn, isCredential } from "./credential-names.js";
import { formsOf, isDistinctive, mapText, patternOf, withKeysNamed, withoutHashes } from "./secrets.js";

const MASKED = "[secret]";
/**
 * A run may produce thousands of credentials, and all later output is searched for each one, so their number is capped.
 */
const MAX_REMEMBERED = 1000;

/**
 * Masks the credentials in steps' results, and the passwords of URLs, wherever they are shown or exported. The store
 * keeps them, since a resume needs them. A credential that is found in one value is masked in later values too.
 */
export class Mask {
  /** Maps each text to be masked to its replacement. */
  private readonly replacements = new Map<string, string>();
  private pattern: RegExp | undefined;

  apply<T>(value: T): T {
    const found = credentialsIn(value).filter(([, text]) => withoutHashes(text) !== MASKED);
    if (found.length > 0) this.learn(found);

    const { pattern, replacements } = this;
    return mapText(value, (text, name) => {
      if (isCredential(name, text) && withoutHashes(text) !== MASKED) return MASKED;
      const masked = pattern ? text.replaceAll(pattern, (match) => replacements.get(match) as string) : text;
      return withKeysNamed(masked).replaceAll(URL_PASSWORD, `$1${MASKED}`);
    });
  }

  private learn(found: readonly (readonly [name: string, text: string])[]): void {
    const { replacements } = this;
    for (const oldest of replacements.keys())
      if (replacements.size > MAX_REMEMBERED) replacements.delete(oldest);

    for (const [name, text] of found) {
      if (isDistinctive(text)) for (const form of formsOf(text)) replacements.set(form, MASKED);
      // A short credential is recognised in text only as a member of a JSON object.
      else {
        for (const start of [`${JSON.stringify(name)}:`, `${JSON.stringify(name)}: `])
          replacements.set(start + JSON.stringify(text), `${start}"${MASKED}"`);
      }
    }
    this.pattern = patternOf([...replacements.keys()]);
  }
}
