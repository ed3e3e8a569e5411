import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { messageOf, StoreError } from "@replicate-agent/engine";
import { handleOf } from "../client/pass-client.js";
import { ifFound, type Server } from "../client/server.js";
import type { RunFolder } from "../folder/run-folder.js";
import type { LogEntry } from "../log-entries.js";
import { type Exchange, type ExchangeReply, type LogTail, MESSAGES, type PackedEntry } from "../protocol.js";

/**
 * How long an entry that nothing depends on, such as streamed text, may wait to be sent together with later entries.
 */
const LINGER_MS = 250;
const KEEP_ALIVE_MS = 1500;
const MAX_EXCHANGE_CHARACTERS = 60_000;

/**
 * Sends one participant's exchanges to the run's workflow, one at a time. Callers that ask for a sync while an
 * exchange is in flight share the next exchange.
 */
export class LogConnection {
  /** Whether the workflow has ended, or has reassigned this participant's nodes. */
  isFenced = false;
  /** The error that broke the connection. Once it is set, nothing more can be logged. */
  private failure: Error | undefined;
  private lastKeepAliveAt = 0;
  private readonly participantId = randomUUID();
  private readonly outbox: LogEntry[] = [];
  private readonly arriving = new Set<number>();
  private readonly working = new Set<number>();
  private readonly done = new Set<number>();
  private nextSequenceNumber = 0;
  private chunksRead = 0;
  private lastRequest: Promise<unknown> = Promise.resolve();
  private nextSync: Promise<void> | undefined;
  private lingerTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly folder: RunFolder,
    private readonly start: number,
    private readonly listener: { onEntry(entry: LogEntry): void; onFailure(): void },
  ) {}

  /** Starts working under a fencing token. Returns false if the token is no longer valid. */
  async acquire(token: number): Promise<boolean> {
    this.arriving.add(token);
    await this.sync();
    return this.working.has(token);
  }

  release(token: number): Promise<void> {
    this.done.add(token);
    return this.sync();
  }

  append(entry: LogEntry): void {
    this.outbox.push(entry);
    this.lingerTimer ??= setTimeout(() => void this.sync().catch(() => {}), LINGER_MS);
  }

  sync(): Promise<void> {
    this.nextSync ??= this.enqueue(async () => {
      await setImmediate();
      this.nextSync = undefined;
      await this.flush();
    });
    return this.nextSync;
  }

  /**
   * Shows the workflow that this worker is alive. It syncs at most once per `KEEP_ALIVE_MS`, however many nodes call
   * it.
   */
  keepAlive(): void {
    if (Date.now() - this.lastKeepAliveAt < KEEP_ALIVE_MS) return;
    this.lastKeepAliveAt = Date.now();
    this.sync().catch(() => {});
  }

  /** Reads new entries with a query, which, unlike a sync, adds nothing to the workflow's history. */
  catchUp(): Promise<void> {
    return this.enqueue(async () => {
      const { id } = this.folder;
      await this.read(
        await this.server.request((client) =>
          handleOf(client, id).query<LogTail, [number]>(MESSAGES.tail, this.chunksRead),
        ),
      );
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const request = this.lastRequest.then(async () => {
      try {
        if (!this.failure) return await work();
      } catch (cause) {
        this.failure = new StoreError(`This worker has lost the run: ${messageOf(cause)}`, {
          code: "unreachable",
          cause,
        });
        this.listener.onFailure();
      }
      throw this.failure;
    });
    this.lastRequest = request.catch(() => {});
    return request;
  }

  private async flush(): Promise<void> {
    clearTimeout(this.lingerTimer);
    this.lingerTimer = undefined;
    const done = [...this.done];
    this.done.clear();
    let part: PackedEntry[] = [];
    let size = 0;
    for (const entry of this.outbox.splice(0)) {
      const packed = await this.folder.pack(entry);
      size += JSON.stringify(packed).length;
      part.push(packed);
      if (size < MAX_EXCHANGE_CHARACTERS) continue;
      await this.exchange(part, []);
      part = [];
      size = 0;
    }
    await this.exchange(part, done);
  }

  private async exchange(entries: readonly PackedEntry[], done: readonly number[]): Promise<void> {
    const arriving = [...this.arriving];
    this.arriving.clear();
    for (const token of done) this.working.delete(token);
    const exchange: Exchange = {
      session: this.participantId,
      start: this.start,
      number: this.nextSequenceNumber++,
      has: this.chunksRead,
      entries,
      arriving,
      working: [...this.working],
      done,
    };
    const updateId = `${this.participantId}-${exchange.number}`;
    const reply = await ifFound(
      this.server.request((client) =>
        handleOf(client, this.folder.id).executeUpdate<ExchangeReply, [Exchange]>(MESSAGES.exchange, {
          args: [exchange],
          updateId,
        }),
      ),
    );
    this.isFenced = !reply;
    if (!reply) throw new Error("It has ended, or gone to another worker.");
    // If the reply lacks this participant's chunk, the chunk has already been archived and needs no copy.
    const ownIndex = reply.batches.findIndex(({ by }) => by === this.participantId);
    if (ownIndex >= 0) await this.folder.copy(reply.from + ownIndex, entries);
    for (const token of arriving) {
      if (!reply.refused.includes(token)) this.working.add(token);
    }
    await this.read(reply);
  }

  private async read(tail: LogTail): Promise<void> {
    const chunks = await this.folder.read(this.chunksRead, tail, this.participantId);
    this.chunksRead += chunks.length;
    for (const entry of chunks.flat()) this.listener.onEntry(entry);
  }
}
