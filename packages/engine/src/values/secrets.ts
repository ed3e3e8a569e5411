import { findLeaves, type JsonSchema, mapLeaves } from "@replicate-agent/core";
import { hashOf } from "./hash.js";
import { isText } from "./text.js";

const MARK = /\[secret:[\w-]{43}\]/g;

/** Older models take credentials as plain text, and offline no schema says which inputs are secret. */
const SECRET_NAME = /(^|_)((api|access|auth|hf|huggingface)_?(token|key)|secret|password)$|^token$/i;

export function isSecretInput(name: string, ...schemas: (JsonSchema | undefined)[]): boolean {
  return (
    SECRET_NAME.test(name) || schemas.some((schema) => schema?.properties?.[name]?.format === "password")
  );
}

/** The texts that a run sends to secret inputs. Wherever one would be stored or shown, its hash stands in for it. */
export class Secrets {
  private readonly byMark = new Map<string, string>();
  private pattern: RegExp | undefined;

  /** Treats every text in `value` as secret. */
  add(value: unknown): void {
    for (const text of findLeaves(value, isText)) {
      if (text === "") continue;
      this.byMark.set(markOf(text), text);
      const longestFirst = [...this.byMark.values()].sort((a, b) => b.length - a.length);
      this.pattern = new RegExp(
        longestFirst.map((secret) => secret.replaceAll(/\W/g, "\\$&")).join("|"),
        "g",
      );
    }
  }

  /** In the order in which they became known. */
  get texts(): string[] {
    return [...this.byMark.values()];
  }

  hide<T>(value: T): T {
    const { pattern } = this;
    return pattern ? mapText(value, (text) => text.replaceAll(pattern, markOf)) : value;
  }

  /** How much of the start of `text` cannot turn out to be part of a secret when more follows. */
  safeLength(text: string): number {
    let safe = text.length;
    for (const secret of this.byMark.values()) {
      for (let start = Math.max(0, text.length - secret.length + 1); start < safe; start += 1) {
        if (secret.startsWith(text.slice(start))) safe = start;
      }
    }
    return safe;
  }

  /** Undoes `hide` for the secrets that are known. */
  reveal<T>(value: T): T {
    if (!this.pattern) return value;
    return mapText(value, (text) => text.replaceAll(MARK, (mark) => this.byMark.get(mark) ?? mark));
  }

  /** Learns those texts in `offered` whose hashes stand in `hidden`. */
  recall(hidden: unknown, offered: unknown): void {
    const marks = new Set(marksIn(hidden));
    this.add(findLeaves(offered, isText).filter((text) => marks.has(markOf(text))));
  }
}

export function marksIn(value: unknown): string[] {
  return findLeaves(value, isText).flatMap((text) => text.match(MARK) ?? []);
}

/** For what is passed around, where even the hash of a weak secret would give it away. */
export function withoutHashes(text: string): string {
  return text.replaceAll(MARK, "[secret]");
}

function markOf(secret: string): string {
  return `[secret:${hashOf(secret)}]`;
}

function mapText<T>(value: T, change: (text: string) => string): T {
  return mapLeaves(value, (leaf) => (isText(leaf) ? change(leaf) : leaf)) as T;
}
