import { DefinitionError } from "./errors.js";
import { wireName } from "./names.js";

/** Entries by name, in the order of registration. No two names share a wire name. */
export class NameRegistry<T> {
  private entries = new Map<string, { readonly name: string; readonly value: T }>();

  get(name: string): T | undefined {
    const entry = this.entries.get(wireName(name));
    return entry?.name === name ? entry.value : undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  list(): T[] {
    return Array.from(this.entries.values(), (entry) => entry.value);
  }

  names(): string[] {
    return Array.from(this.entries.values(), (entry) => entry.name);
  }

  /** Makes this registry hold what the other holds, or only the entries that pass a test. */
  replaceWith(other: NameRegistry<T>, keeps: (entry: T) => boolean = () => true): void {
    this.entries = new Map([...other.entries].filter(([, { value }]) => keeps(value)));
  }

  protected put(name: string, value: T): T {
    const wire = wireName(name);
    const other = this.entries.get(wire)?.name ?? name;
    if (other !== name) {
      throw new DefinitionError(
        `The names "${other}" and "${name}" both become "${wire}" where dots are not allowed. Rename one.`,
        { code: "name_collision" },
      );
    }
    this.entries.set(wire, { name, value });

    return value;
  }
}
