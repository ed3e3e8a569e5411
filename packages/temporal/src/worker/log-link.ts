import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { messageOf, StoreError } from "@replicate-agent/engine";
import { handleOf } from "../client/passes.js";
import { ifThere, type Server } from "../client/server.js";
import type { RunFolder } from "../folder/run-folder.js";
import type { LogEntry } from "../log-entries.js";
import { type Exchange, type Exchanged, MESSAGES, type PackedEntry, type Tail } from "../protocol.js";

/** How long an entry that nothing depends on, such as streamed text, may wait for others. */
const LINGER_MS = 250;
const LIFE_MS = 1500;
const MOST_CHARACTERS = 60_000;

/** One session's exchanges with its run's workflow, one at a time. Those who ask meanwhile share the next. */
export class LogLink {
  /** The workflow has ended, or has given this session's nodes to others. */
  isFenced = false;
  /** Set once nothing more can be logged. */
  private broken: Error | undefined;
  private shownLifeAt = 0;
  private readonly session = randomUUID();
  private readonly outbox: LogEntry[] = [];
  private readonly arriving = new Set<number>();
  private readonly working = new Set<number>();
  private readonly done = new Set<number>();
  private number = 0;
  private has = 0;
  private last: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;
  private lingering: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly folder: RunFolder,
    private readonly start: number,
    private readonly listener: { learn(entry: LogEntry): void; broke(): void },
  ) {}

  /** False if the ticket is no longer good. */
  async begin(ticket: number): Promise<boolean> {
    this.arriving.add(ticket);
    await this.sync();
    return this.working.has(ticket);
  }

  end(ticket: number): Promise<void> {
    this.done.add(ticket);
    return this.sync();
  }

  append(entry: LogEntry): void {
    this.outbox.push(entry);
    this.lingering ??= setTimeout(() => void this.sync().catch(() => {}), LINGER_MS);
  }

  sync(): Promise<void> {
    this.next ??= this.inTurn(async () => {
      await setImmediate();
      this.next = undefined;
      await this.flush();
    });
    return this.next;
  }

  /** However many nodes ask, it syncs only now and then. */
  showLife(): void {
    if (Date.now() - this.shownLifeAt < LIFE_MS) return;
    this.shownLifeAt = Date.now();
    this.sync().catch(() => {});
  }

  /** Unlike a sync, it adds nothing to the workflow's history. */
  catchUp(): Promise<void> {
    return this.inTurn(async () => {
      const { id } = this.folder;
      await this.read(
        await this.server.ask((client) =>
          handleOf(client, id).query<Tail, [number]>(MESSAGES.tail, this.has),
        ),
      );
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.last.then(async () => {
      try {
        if (!this.broken) return await work();
      } catch (cause) {
        this.broken = new StoreError(`This worker has lost the run: ${messageOf(cause)}`, {
          code: "unreachable",
          cause,
        });
        this.listener.broke();
      }
      throw this.broken;
    });
    this.last = turn.catch(() => {});
    return turn;
  }

  private async flush(): Promise<void> {
    clearTimeout(this.lingering);
    this.lingering = undefined;
    const done = [...this.done];
    this.done.clear();
    let part: PackedEntry[] = [];
    let size = 0;
    for (const entry of this.outbox.splice(0)) {
      const packed = await this.folder.pack(entry);
      size += JSON.stringify(packed).length;
      part.push(packed);
      if (size < MOST_CHARACTERS) continue;
      await this.exchange(part, []);
      [part, size] = [[], 0];
    }
    await this.exchange(part, done);
  }

  private async exchange(entries: readonly PackedEntry[], done: readonly number[]): Promise<void> {
    const { session, start, has } = this;
    const arriving = [...this.arriving];
    this.arriving.clear();
    for (const ticket of done) this.working.delete(ticket);
    const exchange: Exchange = {
      session,
      start,
      number: this.number++,
      has,
      entries,
      arriving,
      working: [...this.working],
      done,
    };
    const updateId = `${session}-${exchange.number}`;
    const reply = await ifThere(
      this.server.ask((client) =>
        handleOf(client, this.folder.id).executeUpdate<Exchanged, [Exchange]>(MESSAGES.exchange, {
          args: [exchange],
          updateId,
        }),
      ),
    );
    this.isFenced = !reply;
    if (!reply) throw new Error("It has ended, or gone to another worker.");
    // If it is not there, it has been archived already.
    const own = reply.batches.findIndex(({ by }) => by === session);
    if (own >= 0) await this.folder.copy(reply.from + own, entries);
    for (const ticket of arriving) if (!reply.refused.includes(ticket)) this.working.add(ticket);
    await this.read(reply);
  }

  private async read(tail: Tail): Promise<void> {
    const batches = await this.folder.read(this.has, tail, this.session);
    this.has += batches.length;
    for (const entry of batches.flat()) this.listener.learn(entry);
  }
}
