import type { Approval } from "@replicate-agent/server";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useSource } from "../../data/source.js";
import { stepName } from "../../data/steps.js";
import { useAction } from "../../data/use-action.js";
import { isEmpty } from "../../data/values.js";
import { href } from "../../navigation/address.js";
import { AskingRun } from "../../ui/media.js";
import { ErrorNotice } from "../../ui/states.js";
import { Tags } from "../../ui/status.js";
import { useArmed } from "../../ui/use-armed.js";
import { Value } from "../../ui/value.js";
import { MadeBy, messageOf, Subject } from "./subject.js";
import type { Answer, Queue, Slot } from "./use-queue.js";
import { isOpen } from "./use-queue.js";

interface CardProps {
  readonly slot: Slot;
  readonly queue: Queue;
  /** Is called with the card when it is answered from the keyboard. */
  onAnsweredByKey(card: Element): void;
}

/** One question. It must be keyed by that question, so that nothing is carried over to a new take. */
export function QuestionCard({ slot, queue, onAnsweredByKey }: CardProps): ReactNode {
  const { shown } = slot;
  const { run, workflow, step, choices, takes = [], input, labels } = shown;
  const { api } = useSource();
  const [ref, titleId] = [useRef<HTMLElement>(null), useId()];
  const [isRejecting, setRejecting] = useState(false);
  const [hasPictures, setHasPictures] = useState(false);
  const checkPictures = (): void =>
    setHasPictures([...(ref.current?.querySelectorAll("img") ?? [])].every(({ complete }) => complete));
  useEffect(checkPictures);

  const answering = useAction(async (answer: Answer, isByKey: boolean) => {
    // The focus moves at once. If it waited for the reply, it could be taken from a note that has been begun since.
    if (isByKey && ref.current) onAnsweredByKey(ref.current);
    await queue.answer(slot, answer);
  });
  const isDisabled = !useArmed(hasPictures) || !isOpen(slot) || answering.isBusy;
  const approveButton = (pick: number | undefined): ReactNode => (
    <button
      type="button"
      className="primary"
      aria-keyshortcuts={pick === undefined ? "A" : pick <= 9 ? `${pick}` : undefined}
      disabled={isDisabled}
      onClick={({ detail }) => answering.perform({ approved: true, pick }, detail === 0)}
    >
      {pick === undefined ? "Approve" : `Pick ${pick}`}
    </button>
  );

  return (
    <AskingRun value={run}>
      <article
        ref={ref}
        className={`question ${isOpen(slot) ? "open" : ""} ${choices ? "has-choices" : ""}`}
        aria-labelledby={titleId}
        tabIndex={-1}
        onLoad={checkPictures}
        onError={checkPictures}
      >
        <header>
          <p className="facts">
            {api?.link ? workflow : <a href={href(`/runs/${run}`)}>{workflow}</a>}
            <span>{stepName(step)}</span>
            <Tags labels={labels} />
          </p>
          <h3 id={titleId} className="text" dir="auto">
            {messageOf(shown)}
          </h3>
        </header>
        <Subject approval={shown} pickButton={(pick) => (api ? approveButton(pick) : <b>Choice {pick}</b>)} />
        <div className="details">
          {takes.slice(0, 4).map((take) => (
            <MadeBy key={take.step} take={take} />
          ))}
          {!isEmpty(input) && (
            <div>
              <h4>The run's input</h4>
              <Value value={input} name="Input" isSmall />
            </div>
          )}
        </div>
        <footer>
          <ErrorNotice error={answering.error} />
          <div role="status">
            {!isOpen(slot) && <Outcome slot={slot} onShow={() => queue.showReplacement(slot)} />}
          </div>
          {!api && <Command approval={shown} />}
          {api && isOpen(slot) && isRejecting && (
            <RejectForm
              approval={shown}
              isDisabled={isDisabled}
              onReject={(note, isByKey) => answering.perform({ approved: false, note }, isByKey)}
              onBack={() => {
                setRejecting(false);
                ref.current?.focus();
              }}
            />
          )}
          {api && isOpen(slot) && !isRejecting && (
            <div className="actions">
              {!choices && approveButton(undefined)}
              <button
                type="button"
                aria-keyshortcuts="R"
                disabled={answering.isBusy}
                onClick={() => setRejecting(true)}
              >
                Reject with a note
              </button>
            </div>
          )}
        </footer>
      </article>
    </AskingRun>
  );
}

interface RejectProps {
  readonly approval: Approval;
  readonly isDisabled: boolean;
  onReject(note: string | undefined, isByKey: boolean): void;
  onBack(): void;
}

function RejectForm({ approval: { redo, tool }, isDisabled, onReject, onBack }: RejectProps): ReactNode {
  const [note, setNote] = useState("");
  const ref = useRef<HTMLTextAreaElement>(null);
  useEffect(() => ref.current?.focus(), []);
  const isArmed = useArmed();
  const reject = (isByKey: boolean): void => onReject(note.trim() || undefined, isByKey);
  const effect =
    redo !== undefined
      ? `This buys a new take of ${stepName(redo)}, with your note.`
      : tool !== undefined
        ? "The tool is not called."
        : "The run goes no further from here.";

  return (
    <>
      <label className="field">
        <span>Note</span>
        <textarea
          ref={ref}
          rows={2}
          maxLength={10_000}
          placeholder="What should be different?"
          value={note}
          onChange={({ target }) => setNote(target.value)}
          onKeyDown={(event) => {
            if (event.key === "Escape") onBack();
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            if (!event.repeat && !isDisabled) reject(true);
          }}
        />
      </label>
      <p className="quiet">{effect}</p>
      <div className="actions">
        <button
          type="button"
          className="primary"
          disabled={isDisabled || !isArmed}
          onClick={({ detail }) => reject(detail === 0)}
        >
          Reject
        </button>
        <button type="button" disabled={!isArmed} onClick={onBack}>
          Back
        </button>
      </div>
    </>
  );
}

function Outcome({
  slot: { shown, outcome, replacement },
  onShow,
}: {
  slot: Slot;
  onShow(): void;
}): ReactNode {
  const answer = outcome?.answer;
  if (replacement) {
    return (
      <p className="outcome paused">
        This take has been replaced.{" "}
        <button type="button" onClick={onShow}>
          Show the new take
        </button>
      </p>
    );
  }
  if (answer === undefined)
    return (
      <p className="outcome">This no longer waits. Someone else has answered it, or its run has changed.</p>
    );
  if (answer === "closed")
    return (
      <p className="outcome paused">Your answer changed nothing. This was already answered or replaced.</p>
    );
  if (answer.approved)
    return <p className="outcome succeeded">{answer.pick ? `Picked ${answer.pick}` : "Approved"}</p>;
  return (
    <p className="outcome paused">
      Rejected{shown.redo !== undefined && ". The new take appears here when it is ready."}
    </p>
  );
}

/** The command names its question, since a report outlives that question. */
function Command({ approval: { run, question, choices } }: { approval: Approval }): ReactNode {
  return (
    <p>
      To answer, open the studio, or run{" "}
      <code className="command">{`replicate-agent runs approve ${run} --question ${question}${choices ? " --pick N" : ""}`}</code>
    </p>
  );
}
