import type { Approval } from "@replicate-agent/server";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { hasCode } from "../../data/api.js";
import { REFRESH_MS } from "../../data/queries.js";
import type { QuestionFilter, Questions } from "../../data/source.js";
import { useSource } from "../../data/source.js";

const QUESTIONS_AT_ONCE = 24;
/** A list that still has a question this long after its answer was not merely fetched too early. */
const REOPENED_MS = 10_000;

export type Answer =
  { readonly approved: true; readonly pick?: number } | { readonly approved: false; readonly note?: string };

/** The place in the queue of one step of one run. */
export interface Slot {
  readonly id: string;
  /** The question on show. It is the only one that this slot's buttons can answer. */
  readonly shown: Approval;
  /** This page's answer, or `closed` if it came too late. */
  readonly outcome?: { readonly answer: Answer | "closed"; readonly at: number } | undefined;
  /** The step no longer asks the question on show. */
  readonly isGone?: boolean;
  /** What the step asks in its place. */
  readonly replacement?: Approval | undefined;
}

export interface Queue {
  readonly query: UseQueryResult<Questions>;
  readonly slots: readonly Slot[];
  answer(slot: Slot, answer: Answer): Promise<void>;
  showReplacement(slot: Slot): void;
  showMore(): void;
  clearAnswered(): void;
}

export function isOpen({ outcome, isGone }: Slot): boolean {
  return !outcome && !isGone;
}

/**
 * The questions that wait, as a list that never moves by itself. An answered card keeps its place, and new cards go at
 * the end, so that no click lands on something else than was meant.
 */
export function useQueue(filter: QuestionFilter): Queue {
  const source = useSource();
  const [count, setCount] = useState(QUESTIONS_AT_ONCE);
  const query = useQuery({
    queryKey: ["questions", filter, count],
    queryFn: () => source.questions(filter, count),
    placeholderData: keepPreviousData,
    // Questions that were fetched on an earlier visit may have been answered since.
    gcTime: 0,
    ...(source.api && { refetchInterval: REFRESH_MS.busy }),
  });
  const [slots, setSlots] = useState<readonly Slot[]>([]);
  const [mergedAt, setMergedAt] = useState(0);
  if (query.data && !query.isPlaceholderData && query.dataUpdatedAt !== mergedAt) {
    setMergedAt(query.dataUpdatedAt);
    setSlots(merged(slots, query.data, count, query.dataUpdatedAt));
  }

  const change = ({ shown }: Slot, changed: (slot: Slot) => Slot): void =>
    setSlots((all) => all.map((slot) => (slot.shown === shown ? changed(slot) : slot)));
  return {
    query,
    slots,
    async answer(slot, answer) {
      const { run, question } = slot.shown;
      const { approved, ...details } = answer;
      const outcome = await source.api
        ?.post(`/runs/${run}/${approved ? "approve" : "reject"}`, { question, ...details })
        .then(
          () => answer,
          (error) => (hasCode(error, "question_closed") ? ("closed" as const) : Promise.reject(error)),
        );
      change(slot, (now) => ({ ...now, outcome: outcome && { answer: outcome, at: Date.now() } }));
    },
    showReplacement: (slot) =>
      change(slot, ({ id, shown, replacement }) => ({ id, shown: replacement ?? shown })),
    showMore: () => setCount(count + QUESTIONS_AT_ONCE),
    clearAnswered: () => setSlots(slots.filter((slot) => isOpen(slot) || slot.replacement)),
  };
}

function merged(
  slots: readonly Slot[],
  { approvals, hasMore }: Questions,
  count: number,
  now: number,
): Slot[] {
  const waiting = new Map(approvals.map((approval) => [`${approval.run} ${approval.step}`, approval]));
  const kept = slots.map((slot): Slot => {
    const { id, shown, outcome } = slot;
    const latest = waiting.get(id);
    waiting.delete(id);
    // A question that is not in a part of the list may still be in the rest of it.
    if (!latest) return hasMore ? slot : { id, shown, outcome, isGone: true };
    if (latest.question === shown.question)
      return { id, shown, outcome: outcome && now - outcome.at < REOPENED_MS ? outcome : undefined };
    // Only whoever has asked for a new take expects the card to change.
    const wasAskedFor = typeof outcome?.answer === "object" && !outcome.answer.approved;
    return wasAskedFor ? { id, shown: latest } : { id, shown, outcome, isGone: true, replacement: latest };
  });
  const room = Math.max(0, count - kept.filter(isOpen).length);
  return [...kept, ...Array.from(waiting, ([id, shown]) => ({ id, shown })).slice(0, room)];
}
