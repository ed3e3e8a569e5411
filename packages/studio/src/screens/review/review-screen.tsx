import type { ReactNode } from "react";
import type { QuestionFilter } from "../../data/source.js";
import { useApi } from "../../data/source.js";
import { href, useAddress } from "../../navigation/address.js";
import { useTitle } from "../../navigation/use-screen.js";
import { count } from "../../ui/format.js";
import { ScreenHeader } from "../../ui/layout.js";
import { Empty, Loaded } from "../../ui/states.js";
import { ApproveAll } from "./approve-all.js";
import { QuestionList } from "./question-list.js";
import { isOpen, useQueue } from "./use-queue.js";

const KEYS = { "J K": "next, previous", A: "approve", "1–9": "pick", R: "reject", "Shift+A": "approve all" };

export function ReviewScreen(): ReactNode {
  const { run, batch } = useAddress().params;
  useTitle("Review");
  return <Review key={`${run} ${batch}`} filter={{ run, batch }} />;
}

function Review({ filter }: { filter: QuestionFilter }): ReactNode {
  const { link } = useApi();
  const queue = useQueue(filter);
  const { slots, query } = queue;
  const waiting = slots.filter(isOpen).length;
  const facts = slots.length > 0 && (
    <>
      <span role="status">
        {waiting === 0 ? "Nothing more waits" : `${count(waiting)}${query.data?.hasMore ? "+" : ""} waiting`}
      </span>
      {(filter.run ?? filter.batch) && <a href={href("/review")}>Show those of all runs</a>}
      <span className="keys">
        {Object.entries(KEYS).map(([key, words]) => (
          <span key={key}>
            <kbd>{key}</kbd> {words}
          </span>
        ))}
      </span>
    </>
  );
  return (
    <>
      <ScreenHeader title="Review" facts={facts}>
        {slots.length > 0 && (
          <>
            <button type="button" disabled={waiting === slots.length} onClick={queue.clearAnswered}>
              Hide answered
            </button>
            <ApproveAll queue={queue} />
          </>
        )}
      </ScreenHeader>
      <Loaded query={query} what="the questions">
        {() =>
          slots.length > 0 ? (
            <>
              <h2 className="unseen">Questions</h2>
              <QuestionList queue={queue} />
            </>
          ) : (
            <Empty title="Nothing waits for review">
              {link ? (
                "New questions appear here by themselves, so you can leave this page open."
              ) : (
                <>
                  A run appears here when it comes to a step with <code>approval</code>.
                </>
              )}
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
