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
 * Whether a secret can be hidden wherever it occurs. A short word or number could be part of an ordinary answer, so
 * it is hidden only where it stands as a secret.
 */
export function isDistinctive(secret: string): boolean {
  return secret.length >= 12 || (secret.length >= 7 && /\d/.test(secret) && /[a-z]/i.test(secret));
}

/**
 * The secrets that a run knows, and the providers' keys. Wherever one would be stored or shown, a mark with its hash
 * stands in for it, and a process that knows the secret puts it back.
 */
export class Secrets {
  private readonly known = new Set<string>();
  /** The environment variables that have been read, by name. */
  private readonly environment = new Map<string, string>();
  /** Those that functions have given. They are hidden only in URLs, since they may be a manual's examples. */
  private readonly urlPasswords = new Set<string>();
  /** The marks of the values that variables had in earlier passes, each with which of today's forms stands for it. */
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

  /** Has `reveal` put today's value of a variable wherever an earlier pass hid the one that it had then. */
  recallVariable(name: string, marks: readonly string[]): void {
    marks.forEach(
      (mark, form) => void this.formerMarks.set(mark, this.formerMarks.get(mark) ?? [name, form]),
    );
  }

  get texts(): string[] {
    return [...this.known, ...this.urlPasswords];
  }

  /** Lets `reveal` use the texts in the run's input, even those that are not held to be secret now. */
  remember(input: unknown): void {
    this.remembered = input;
  }

  /** For results: a short secret is hidden only under a credential's name, or as the password of a URL. */
  hide<T>(value: T): T {
    if (this.known.size + this.urlPasswords.size + hiddenCredentials().size === 0) return value;
    return mapText(value, (text, name) =>
      this.known.has(text) && isCredential(name, text) ? markOf(text) : this.hideIn(text),
    );
  }

  /** For a run's input: a short secret is also hidden wherever it is a whole value, unless it is only a variable's. */
  hideInput<T>(value: T): T {
    if (this.known.size === 0) return this.hide(value);
    const variables = new Set(this.environment.values());
    const isSecret = (text: string, name: string): boolean =>
      this.known.has(text) && name !== KEY && (!variables.has(text) || isCredential(name, text));
    return mapText(value, (text, name) => (isSecret(text, name) ? markOf(text) : this.hideIn(text)));
  }

  /** For a step's input: a short variable is also hidden wherever a template may have put it. */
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
   * For what is hashed to find earlier work, which must come out the same on a resume. A variable counts by its name,
   * since its value may change. A URL's password counts only if it is in the run's input, since no other is kept.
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

  /** How much of the start of `text` cannot turn out to be part of a secret when more follows. */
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
      text.replaceAll(MARK, (mark) => search.byMark?.get(mark) ?? this.successorOf(mark) ?? mark),
    );
  }

  private successorOf(mark: string): string | undefined {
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

/** What is worked out from the secrets, for as long as there are `size` of them. */
interface Search {
  readonly size: number;
  /** The texts that are hidden wherever they occur. */
  readonly forms: readonly string[];
  readonly pattern: RegExp | undefined;
  byMark?: Map<string, string>;
}

/** A stored input with the secrets put back that `offered` holds too. */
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

/** For what is passed around, where even the hash of a weak secret would give it away. */
export function withoutHashes(text: string): string {
  return text.replaceAll(MARK, "[secret]");
}

/** Shows a provider's key as `[token]`, which tells more than its hash. */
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

/** A secret as it is, and as a URL, a form or JSON would write it. */
export function formsOf(secret: string): string[] {
  return [...new Set(spellingsOf(secret))];
}

function urlPasswordsIn(value: unknown): string[] {
  const texts = findLeaves(value, isText).filter((text) => text.includes("://"));
  return texts.flatMap((text) => Array.from(text.matchAll(URL_PASSWORD), ([, , password = ""]) => password));
}

/** Always the same forms in the same order, though some may be equal. */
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
