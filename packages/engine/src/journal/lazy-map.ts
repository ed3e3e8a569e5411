/** A map that takes no memory until it is written to. Each run has many, and most runs use few. */
export class LazyMap<V> {
  private map: Map<string, V> | undefined;

  get size(): number {
    return this.map?.size ?? 0;
  }

  get(key: string): V | undefined {
    return this.map?.get(key);
  }

  has(key: string): boolean {
    return this.map?.has(key) ?? false;
  }

  set(key: string, value: V): void {
    this.map ??= new Map();
    this.map.set(key, value);
  }

  delete(key: string): void {
    this.map?.delete(key);
  }

  values(): Iterable<V> {
    return this.map?.values() ?? [];
  }

  [Symbol.iterator](): Iterator<[string, V]> {
    return (this.map ?? [])[Symbol.iterator]();
  }
}
