import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  AgentRegistry,
  agent,
  type CallRequest,
  createRuntime,
  memoryStore,
  type Provider,
  type Runtime,
} from "@replicate-agent/engine";
import type { ProviderSubject } from "./subject.js";

/** The name of the agent through which a case's runtime calls the model. */
export const AGENT: string = "subject";

/** Long enough for a request to be on its way. */
const MS_BEFORE_ABORT = 200;

/** What one case works with. */
export interface CaseContext<P extends Provider = Provider> {
  readonly subject: ProviderSubject<P>;
  /** Aborts when the case has ended, or has run out of time. */
  readonly signal: AbortSignal;
  /** Creates a runtime with a new instance of the provider. The runtimes of one case share a store. */
  runtime(model?: string, provider?: Provider): Runtime;
  /** Registers a clean-up that runs at the end of the case, whatever its outcome. */
  defer(cleanUp: () => Promise<unknown>): void;
}

export type Cases<P extends Provider = Provider> = Record<string, (context: CaseContext<P>) => Promise<void>>;

export async function runCase<P extends Provider>(
  subject: ProviderSubject<P>,
  behaviour: (context: CaseContext<P>) => Promise<void>,
): Promise<void> {
  const { timeout = 30 } = subject;
  const filesDir = await mkdtemp(join(tmpdir(), "provider-conformance-"));
  const store = memoryStore({ filesDir });
  const ended = new AbortController();
  const deferred: (() => Promise<unknown>)[] = [];
  const context: CaseContext<P> = {
    subject,
    signal: ended.signal,
    defer: (cleanUp) => void deferred.push(cleanUp),
    runtime(model = subject.model, provider = subject.provider()) {
      const agents = new AgentRegistry();
      agent({ name: AGENT, provider: provider.name, model, supportsStreaming: true, registry: agents });
      return createRuntime({ providers: [provider], store, agents });
    },
  };
  try {
    await within(timeout, behaviour(context));
  } finally {
    ended.abort();
    // A clean-up that hangs must not hide the case's own outcome.
    await within(timeout, Promise.allSettled(deferred.map(async (cleanUp) => cleanUp()))).catch(() => {});
    await rm(filesDir, { recursive: true, force: true });
  }
}

/** The subject's call, with changes. */
export function callOf({ model, input }: ProviderSubject, changes?: Partial<CallRequest>): CallRequest {
  return { model, input, ...changes };
}

/** Asserts that slow work is still going when its signal aborts, and that the work then rejects. */
export async function assertAborts(work: (signal: AbortSignal) => unknown): Promise<void> {
  const controller = new AbortController();
  const outcome = (async () => work(controller.signal))().then(
    () => "resolved",
    () => "rejected",
  );
  const early = await Promise.race([outcome, sleep(MS_BEFORE_ABORT)]);
  controller.abort();
  assert.equal(early, undefined, `The slow call ${early} before it was aborted.`);
  assert.equal(await outcome, "rejected", "An aborted call must reject.");
}

function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new Error(`The case did not end within ${seconds} s.`));
    const timer = setTimeout(late, seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
