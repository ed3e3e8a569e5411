import { randomBytes } from "node:crypto";
import type { Cost, RunStore, StoredRun } from "@replicate-agent/engine";
import { formatUsd } from "@replicate-agent/engine";
import { isBatch, toNanos, toUsd } from "@replicate-agent/engine/internal";
import { LRUCache } from "lru-cache";
import { refusal } from "../problems.js";
import { Ledger } from "./ledger.js";
import { digestOf, hasDigest, newSecret } from "./secrets.js";

/** A review link, as the store's cache keeps it. It is removed with its run or batch. */
export type Link = {
  readonly id: string;
  readonly run?: string;
  readonly batch?: string;
  readonly createdAt: number;
  readonly expiresAt: number;
  readonly maxTakes: number;
  readonly budget?: number;
  readonly revoked: boolean;
  /** The digest of the secret in its token. The token itself is not kept. */
  readonly digest: string;
};

/** A rejection that a link has been allowed to make. */
interface Rejection {
  readonly run: string;
  readonly step: string;
  readonly question: string;
  readonly nanos: number;
}

const TOKEN = /^review_([\da-f]{16})_([\w-]+)$/;

/** Makes, finds and revokes review links, and holds them to their limits. Every process with the store sees the same. */
export class ReviewLinks {
  private readonly ids: Ledger<string>;
  private readonly ledgers = new LRUCache<string, Ledger<Rejection>>({ max: 100 });

  constructor(private readonly store: RunStore) {
    this.ids = new Ledger(store, "links");
  }

  async create(
    target: StoredRun,
    { expiresIn, maxTakes, budget }: { expiresIn: number; maxTakes: number; budget?: number | undefined },
  ): Promise<{ link: Link; token: string }> {
    const [id, secret, createdAt] = [randomBytes(8).toString("hex"), newSecret(), Date.now()];
    const link: Link = {
      id,
      ...(isBatch(target) ? { batch: target.id } : { run: target.id }),
      createdAt,
      expiresAt: createdAt + Math.round(expiresIn * 1000),
      maxTakes,
      ...(budget !== undefined && { budget }),
      revoked: false,
      digest: digestOf(secret),
    };
    await this.ids.append(() => id);
    await this.save(link);
    return { link, token: `review_${id}_${secret}` };
  }

  async get(id: string): Promise<Link | undefined> {
    return (await this.store.cached(`link ${id}`)) as Link | undefined;
  }

  /** The ids of all links that were ever made, oldest first. */
  allIds(): Promise<readonly string[]> {
    return this.ids.read();
  }

  async revoke(link: Link): Promise<Link> {
    const revoked = { ...link, revoked: true };
    await this.save(revoked);
    return revoked;
  }

  /** Gives the link whose token this is, and throws if that link no longer works. */
  async withToken(token: string): Promise<Link | undefined> {
    const [, id, secret = ""] = TOKEN.exec(token) ?? [];
    const link = id === undefined ? undefined : await this.get(id);
    if (!link || !hasDigest(secret, link.digest)) return undefined;
    if (!link.revoked && link.expiresAt > Date.now()) return link;
    throw refusal(
      "token_required",
      `This review link has ${link.revoked ? "been revoked" : "expired"}. Ask for a new one.`,
    );
  }

  /** What the link's rejections have bought: how many takes, and their forecast cost. */
  async usedBy(link: Link): Promise<{ takes: number; usd: number }> {
    const rejections = await this.ledgerOf(link).read();
    return { takes: rejections.length, usd: toUsd(nanosOf(rejections)) };
  }

  /** Counts a rejection against the link's limits before it is made, or throws. A question counts only once. */
  allowRejection(link: Link, asked: Omit<Rejection, "nanos">, { usd, unpriced }: Cost): Promise<void> {
    const { maxTakes, budget } = link;
    const refuse = (reason: string): Error =>
      refusal("link_limit", `${reason} You can still approve, or ask whoever sent you the link.`);
    return this.ledgerOf(link).append((rejections) => {
      const atStep = rejections.filter(({ run, step }) => run === asked.run && step === asked.step);
      if (atStep.some(({ question }) => question === asked.question)) return undefined;
      if (atStep.length >= maxTakes)
        throw refuse(
          `This link may ask for ${maxTakes} new ${maxTakes === 1 ? "take" : "takes"} of each thing, and has done so.`,
        );
      if (budget !== undefined && unpriced > 0)
        throw refuse("This link has a budget, and the price of a new take is not known.");
      if (budget !== undefined && nanosOf(rejections) + toNanos(usd) > toNanos(budget))
        throw refuse(
          `A new take costs ${formatUsd(usd)}, which is more than is left of this link's ${formatUsd(budget)}.`,
        );
      return { ...asked, nanos: toNanos(usd) };
    });
  }

  private ledgerOf({ id }: Link): Ledger<Rejection> {
    const ledger = this.ledgers.get(id) ?? new Ledger<Rejection>(this.store, `link ${id}`);
    this.ledgers.set(id, ledger);
    return ledger;
  }

  private save(link: Link): Promise<void> {
    return this.store.cache(`link ${link.id}`, (link.run ?? link.batch) as string, link);
  }
}

/** Whether a run is the link's own, or a row of the link's batch. */
export function covers({ run, batch }: Link, stored: StoredRun | undefined): stored is StoredRun {
  return (
    stored !== undefined &&
    !isBatch(stored) &&
    (run === undefined ? stored.batch === batch : stored.id === run)
  );
}

function nanosOf(rejections: readonly Rejection[]): number {
  return rejections.reduce((sum, { nanos }) => sum + nanos, 0);
}
