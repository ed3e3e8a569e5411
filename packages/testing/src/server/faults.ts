interface FaultRequest {
  /** With the query string. */
  path: string;
  /** The parsed JSON body; `undefined` if the request has none. */
  body: unknown;
}

interface FaultTarget<Route> {
  route: Route;
  /** How many requests are affected: 1 by default, and `Infinity` is allowed. */
  times?: number;
  /** How many matching requests are let through first. */
  skip?: number;
  when?(request: FaultRequest): boolean;
  /** Carries out the request before the fault. `cut` and `stall` always do so, as they send part of the real reply. */
  accepted?: boolean;
}

type FaultEffect =
  | { status: number; body?: unknown; headers?: Record<string, string> }
  | { drop: true }
  | { hang: true }
  | { delayMs: number }
  | { cut: true }
  | { stall: true }
  | { redirect: string };

export type Fault<Route extends string = string> = FaultTarget<Route> & FaultEffect;

/** The injected faults. At most one fault applies to a request: the oldest that is due. */
export class Faults {
  readonly #armed = new Set<{ fault: Fault; seen: number }>();

  /** Returns a function that removes the fault. */
  add(fault: Fault): () => void {
    const entry = { fault, seen: 0 };
    this.#armed.add(entry);
    return () => void this.#armed.delete(entry);
  }

  take(route: string, request: FaultRequest): Fault | undefined {
    for (const entry of this.#armed) {
      const { fault } = entry;
      const { skip = 0, times = 1 } = fault;
      if (fault.route !== route || entry.seen >= skip + times) continue;
      if (fault.when && !fault.when(request)) continue;
      entry.seen += 1;
      if (entry.seen > skip) return fault;
    }
    return undefined;
  }
}
