/** One value for the whole process, even when several copies of this package are loaded. */
export function shared<T>(key: string, create: () => T): T {
  const slots = globalThis as Record<symbol, unknown>;
  const symbol = Symbol.for(`replicate-agent.${key}`);
  slots[symbol] ??= create();
  return slots[symbol] as T;
}
