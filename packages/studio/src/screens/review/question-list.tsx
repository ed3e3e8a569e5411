import { type ReactNode, useRef } from "react";
import { QuestionCard } from "./question-card.js";
import type { Queue } from "./use-queue.js";
import { useReviewKeys } from "./use-review-keys.js";

export function QuestionList({ queue }: { queue: Queue }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const { advanceFrom } = useReviewKeys(ref);
  return (
    <div ref={ref} className="questions">
      {queue.slots.map((slot) => (
        <QuestionCard
          key={`${slot.id} ${slot.shown.question}`}
          slot={slot}
          queue={queue}
          onAnsweredByKey={advanceFrom}
        />
      ))}
      {queue.query.data?.hasMore && (
        <button type="button" className="more" onClick={queue.showMore}>
          Show more questions
        </button>
      )}
    </div>
  );
}
