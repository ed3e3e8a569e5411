import type { JsonSchema } from "@replicate-agent/core";
import {
  DefinitionError,
  findLeaves,
  hiddenCredentials,
  isRecord,
  setOwn,
  URL_PASSWORD,
} from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { credentialsIn, isCredential, isSecretInput, tokenIn } from "./credential-names.js";
import { hashOf } from "./hash.js";

const MARK = /\[secret:[\w-]{43}\]/g;
const HIDDEN_URL_PASSWORD = /(:\/\/[^\s/:@?#"]*:)\[secret:[\w-]{43}\](?=@)/g;

/**
 * Whether a secret can be hidden wherever it occurs. A short word or number could be part of an ordinary answer, so it
 * is hidden only in positions where a secret is expected.
 */
export function isDistinctive(secret: string): boolean {
  return secret.length >= 12 || (secret.length >= 7 && /\d/.test(secret) && /[a-z]/i.test(secret));
}

/**
 * The secrets that a run knows, and the providers' keys. Wherever a secret would be stored or shown, it is replaced by
 * a mark that holds its hash. A process that knows the secret can put it back.
 */
export class Secrets {
  private readonly known = new Set<string>();
  /** The environment variables that have been read, by name. */
  private readonly environment = new Map<string, string>();
  /**
   * URL passwords found in functions' results. They are hidden only in URLs, since they may be examples from a manual.
   */
  private readonly urlPasswords = new Set<string>();
  /** Maps each mark that a variable had in an earlier pass to the variable's name and an index into `spellingsOf`. */
  private readonly formerMarks = new Map<string, readonly [variable: string, form: number]>();
  private remembered: unknown;
  private inputPasswords: ReadonlySet<string> | undefined;
  private search: Search | undefined;

  /** Treats every text in `value` as secret. */
  add(value: unknown): void {
    for (const text of findLeaves(value, isText)) {
      if (text !== "") this.known.add(text);
      const token = tokenIn(text);
      if (token) this.known.add(token);
    }
  }

  /** Learns the credentials in an input, at any depth, and those in its URLs. */
  addFromInput(input: unknown, ...schemas: (JsonSchema | undefined)[]): void {
    this.add(credentialsIn(input, ...schemas).map(([, text]) => text));
    this.add(urlPasswordsIn(input));
    for (const text of findLeaves(input, isText).filter((each) => each.includes("://"))) {
      for (const [, name = "", value] of text.matchAll(/[?&]([\w-]{1,40})=([^\s&#"]+)/g))
        if (isSecretInput(name)) this.add(value);
    }
  }

  addFromResult(result: unknown): void {
    for (const password of urlPasswordsIn(result)) this.urlPasswords.add(password);
  }

  /** The value of `secrets.NAME`. */
  readonly variable = (name: string): string => {
    const value = this.environment.get(name) ?? process.env[name];
    if (!isText(value) || value === "")
      throw new DefinitionError(`secrets.${name} reads the environment variable ${name}, which is not set.`, {
        code: "unset_secret",
      });
    this.setVariable(name, value);
    return value;
  };

  setVariable(name: string, value: string): void {
    this.environment.set(name, value);
    this.known.add(value);
  }

  get variables(): [name: string, value: string][] {
    return [...this.environment];
  }

  /** The marks that stand for each variable's value, for `recallVariable`. */
  get variableMarks(): [name: string, marks: string[]][] {
    return this.variables.map(([name, value]) => [name, spellingsOf(value).map(markOf)]);
  }

  /** Makes `reveal` put a variable's current value wherever an earlier pass hid its former value. */
  recallVariable(name: string, marks: readonly string[]): void {
    marks.forEach(
      (mark, form) => void this.formerMarks.set(mark, this.formerMarks.get(mark) ?? [name, form]),
    );
  }

  get texts(): string[] {
    return [...this.known, ...this.urlPasswords];
  }

  /** Lets `reveal` use every text in the run's input, even a text that is no longer considered secret. */
  remember(input: unknown): void {
    this.remembered = input;
  }

  /** Hides the secrets in a result. A short secret is hidden only under a credential's name, or as a URL's password. */
  hide<T>(value: T): T {
    if (this.known.size + this.urlPasswords.size + hiddenCredentials().size === 0) return value;
    return mapText(value, (text, name) =>
      this.known.has(text) && isCredential(name, text) ? markOf(text) : this.hideIn(text),
    );
  }

  /**
   * Hides the secrets in a run's input. A short secret is also hidden wherever it is a whole value, unless it is the
   * value of an environment variable.
   */
  hideInput<T>(value: T): T {
    if (this.known.size === 0) return this.hide(value);
    const variables = new Set(this.environment.values());
    const isSecret = (text: string, name: string): boolean =>
      this.known.has(text) && name !== KEY && (!variables.has(text) || isCredential(name, text));
    return mapText(value, (text, name) => (isSecret(text, name) ? markOf(text) : this.hideIn(text)));
  }

  /**
   * Hides the secrets in a step's input. A variable's short value is also hidden inside text, where a template may have
   * put it.
   */
  hideStepInput<T>(value: T): T {
    const hidden = this.hideInput(value);
    const short = patternOf([...this.environment.values()].filter((text) => !isDistinctive(text)));
    if (!short) return hidden;
    const markOrShort = new RegExp(`(${MARK.source})|${short.source}`, "g");
    return mapText(hidden, (text, name) =>
      name === KEY ? text : text.replaceAll(markOrShort, (match, mark) => mark ?? markOf(match)),
    );
  }

  /**
   * Prepares a value to be hashed into a key, which must come out the same on a resume. A variable is replaced by its
   * name, since its value may change. A URL's password is kept only if it is in the run's input, since a resume has no
   * way to learn any other password.
   */
  forKey<T>(value: T): T {
    const withoutPassword = (whole: string, user: string, password: string): string => {
      this.inputPasswords ??= new Set(urlPasswordsIn(this.remembered));
      return this.inputPasswords.has(password) ? whole : user;
    };
    const hasUrls = findLeaves(value, isText).some((text) => text.includes("://"));
    const stripped = hasUrls
      ? mapText(value, (text) =>
          text.replaceAll(URL_PASSWORD, withoutPassword).replaceAll(HIDDEN_URL_PASSWORD, "$1"),
        )
      : value;

    return this.variables.reduce((keyed, [name, secret]) => {
      const forms = isDistinctive(secret) ? patternOf(formsOf(secret)) : undefined;
      const placeholder = `\u0000secrets.${name}\u0000`;
      return mapText(keyed, (text) =>
        text === secret ? placeholder : forms ? text.replaceAll(forms, placeholder) : text,
      );
    }, stripped);
  }

  /** Gives the length of the start of a streamed `text` that cannot become part of a secret when more text follows. */
  safeLength(text: string): number {
    let safe = text.length;
    for (const secret of this.current().forms) {
      for (let start = Math.max(0, text.length - secret.length + 1); start < safe; start += 1) {
        if (secret.startsWith(text.slice(start))) safe = start;
      }
    }
    return safe;
  }

  /** Undoes `hide` for the secrets that are known. */
  reveal<T>(value: T): T {
    if (marksIn(value).length === 0) return value;
    const search = this.current();
    search.byMark ??= new Map(
      [...search.forms, ...this.texts, ...findLeaves(this.remembered, isText)].map((text) => [
        markOf(text),
        text,
      ]),
    );
    return mapText(value, (text) =>
      text.replaceAll(MARK, (mark) => search.byMark?.get(mark) ?? this.currentValueOf(mark) ?? mark),
    );
  }

  private currentValueOf(mark: string): string | undefined {
    const [variable = "", form = 0] = this.formerMarks.get(mark) ?? [];
    const value = this.environment.get(variable);
    return value && spellingsOf(value)[form];
  }

  private hideIn(text: string): string {
    const { pattern } = this.current();
    const hidden = pattern ? text.replaceAll(pattern, markOf) : text;
    if (!hidden.includes("://")) return hidden;
    return hidden.replaceAll(URL_PASSWORD, (whole, user, password) =>
      this.known.has(password) || this.urlPasswords.has(password) ? user + markOf(password) : whole,
    );
  }

  private current(): Search {
    const keys = hiddenCredentials();
    const size = this.known.size + this.urlPasswords.size + keys.size;
    if (this.search?.size !== size) {
      const forms = [...keys, ...[...this.known].filter(isDistinctive)].flatMap(formsOf);
      this.search = { size, forms, pattern: patternOf(forms) };
    }
    return this.search;
  }
}

/** The search data that is derived from the secrets. It is rebuilt when their number is no longer `size`. */
interface Search {
  readonly size: number;
  /** The texts that are hidden wherever they occur. */
  readonly forms: readonly string[];
  readonly pattern: RegExp | undefined;
  byMark?: Map<string, string>;
}

/** Restores those secrets of a stored input that are also present in `offered`. */
export function revealedBy(offered: unknown, hidden: unknown): unknown {
  const secrets = new Secrets();
  secrets.remember(offered);
  secrets.addFromInput(offered);
  return secrets.reveal(hidden);
}

export function marksIn(value: unknown): string[] {
  return findLeaves(value, isText).flatMap((text) => (text.includes("[secret:") && text.match(MARK)) || []);
}

/** The parts of a text before, between and after its secrets' marks. */
export function splitAtMarks(text: string): string[] {
  return text.split(MARK);
}

/** Removes the hashes from marks in text that will be shared, since the hash of a weak secret would give it away. */
export function withoutHashes(text: string): string {
  return text.replaceAll(MARK, "[secret]");
}

/** Replaces the mark of a provider's key with `[token]`, which tells a reader more than a hash does. */
export function withKeysNamed(text: string): string {
  if (!text.includes("[secret:")) return text;
  const marks = [...hiddenCredentials()].flatMap(formsOf).map(markOf);
  return text.replaceAll(MARK, (mark) => (marks.includes(mark) ? "[token]" : mark));
}

/** Matches any of the texts, the longest first. */
export function patternOf(texts: readonly string[]): RegExp | undefined {
  const escaped = texts.toSorted((a, b) => b.length - a.length).map((text) => text.replaceAll(/\W/g, "\\$&"));
  return texts.length === 0 ? undefined : new RegExp(escaped.join("|"), "g");
}

/** Gives the distinct spellings of a secret: as it is, and as a URL, a form or JSON would encode it. */
export function formsOf(secret: string): string[] {
  return [...new Set(spellingsOf(secret))];
}

function urlPasswordsIn(value: unknown): string[] {
  const texts = findLeaves(value, isText).filter((text) => text.includes("://"));
  return texts.flatMap((text) => Array.from(text.matchAll(URL_PASSWORD), ([, , password = ""]) => password));
}

/** Gives a secret's spellings in a fixed order, which stored marks rely on. Some of the spellings may be equal. */
function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ "": secret }).toString().slice(1);
  const inUrl = encodeURIComponent(new URLSearchParams(`=${inForm}`).get("") as string);
  const lowerCase = inUrl.replaceAll(/%../g, (code) => code.toLowerCase());
  return [secret, inUrl, lowerCase, inForm, JSON.stringify(secret).slice(1, -1)];
}

/** What `mapText` gives as the name of a text that is itself a key. */
const KEY = "\u0000key";

/** A copy of a value with each text changed, keys included. `name` is the key that the text is under. */
export function mapText<T>(value: T, change: (text: string, name: string) => string, name: string = ""): T {
  if (isText(value)) return change(value, name) as T;
  if (Array.isArray(value)) return value.map((item) => mapText(item, change, name)) as T;
  if (!isRecord(value)) return value;
  const copy = {};
  for (const key of Object.keys(value)) setOwn(copy, change(key, KEY), mapText(value[key], change, key));
  return copy as T;
}

function markOf(secret: string): string {
  return `[secret:${hashOf(secret)}]`;
}
