import type { CandidateJob, RecoverContext } from "@replicate-agent/core";

// These are the steps of a search for the job of a start that had no clear reply.

/** A start that was accepted at all was accepted within this long of being sent. */
const WINDOW_MS = 180_000;
/** The server's clock is known from its `Date` header, which has whole seconds. */
const CLOCK_MARGIN_MS = 2000;
const MAX_PAGES = 50;

export interface Page<Item> {
  readonly items: readonly Item[];
  /** What asks for the next page, if there is one. */
  readonly next: string | undefined;
}

export interface ShownJob<Job> extends CandidateJob {
  readonly job: Job;
  /** Absent if the service does not show the job's input. */
  readonly input: Readonly<Record<string, unknown>> | undefined;
}

/** The times, by the server's clock, between which a lost start can have made its job. */
export function searchWindow(sentAt: number): { readonly from: number; readonly until: number } {
  return { from: sentAt - CLOCK_MARGIN_MS, until: sentAt + WINDOW_MS };
}

/** Reads a list to its end, or else until it has read too many pages. */
export async function readPages<Item>(
  readPage: (next?: string) => Promise<Page<Item>>,
): Promise<{ items: Item[]; isComplete: boolean }> {
  const items: Item[] = [];
  let next: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages += 1) {
    const page = await readPage(next);
    items.push(...page.items);
    next = page.next;
    if (next === undefined) break;
  }
  return { items, isComplete: next === undefined };
}

/** Moves the jobs that are dated before the start was sent to the end, since only a clock's error makes them fit. */
export function likeliestFirst<Job>(
  oldestFirst: readonly Job[],
  sentAt: number,
  timeOf: (job: Job) => number,
): Job[] {
  const isEarly = (job: Job): number => Number(timeOf(job) < sentAt);
  return [...oldestFirst].sort((a, b) => isEarly(a) - isEarly(b));
}

/** Claims the first candidate that has the lost start's input and that no other call holds. */
export async function claimFirstMatch<Candidate, Job>(
  candidates: readonly Candidate[],
  context: RecoverContext,
  show: (candidate: Candidate) => ShownJob<Job> | Promise<ShownJob<Job>>,
): Promise<Job | undefined> {
  for (const candidate of candidates) {
    const { job, input, ...identity } = await show(candidate);
    if (context.matches(input, identity) && (await context.claim(identity.id))) return job;
  }
  return undefined;
}
