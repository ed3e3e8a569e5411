import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAction } from "../../data/use-action.js";
import { filesIn } from "../../data/values.js";
import { Dialog } from "../../ui/dialog.js";
import { count } from "../../ui/format.js";
import { Scroller } from "../../ui/layout.js";
import { AskingRun, Thumbnail } from "../../ui/media.js";
import { ErrorNotice } from "../../ui/states.js";
import { useArmed } from "../../ui/use-armed.js";
import { Value } from "../../ui/value.js";
import { messageOf, subjectsOf } from "./subject.js";
import type { Queue, Slot } from "./use-queue.js";
import { isOpen } from "./use-queue.js";

const ANSWERS_AT_ONCE = 4;

/** Approves the cards on the page. A pick and a tool's call each need a decision of their own, so they are left. */
export function ApproveAll({ queue }: { queue: Queue }): ReactNode {
  const plain = queue.slots.filter(
    (slot) => isOpen(slot) && !slot.shown.choices && slot.shown.tool === undefined,
  );
  // These are fixed when the dialog opens, so whatever arrives later is not among them.
  const [chosen, setChosen] = useState<readonly Slot[]>();
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Shift+A"
        disabled={plain.length === 0}
        onClick={() => setChosen(plain)}
      >
        Approve all shown
      </button>
      {chosen && <Confirmation slots={chosen} queue={queue} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function Confirmation({
  slots,
  queue,
  onClose,
}: {
  slots: readonly Slot[];
  queue: Queue;
  onClose(): void;
}): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const approved = useRef(new Set<Slot>());
  const approving = useAction(async () => {
    // The answers to one run go one after another, since each carries that run on.
    const left = slots.filter((slot) => !approved.current.has(slot));
    const runs = new Set(left.map(({ shown }) => shown.run)).values();
    const errors: unknown[] = [];
    const work = async (): Promise<void> => {
      for (const run of runs)
        for (const slot of left.filter(({ shown }) => shown.run === run))
          await queue.answer(slot, { approved: true }).then(
            () => approved.current.add(slot),
            (error) => errors.push(error),
          );
    };
    await Promise.all(Array.from({ length: ANSWERS_AT_ONCE }, work));
    if (errors.length > 0) throw errors[0];
    onClose();
  });
  const isArmed = useArmed();
  useEffect(() => void (isArmed && button.current?.focus()), [isArmed]);

  return (
    <Dialog title={`Approve these ${count(slots.length)}?`} kind="wide" onClose={onClose}>
      <Scroller label="What will be approved" className="overview">
        {slots.map(({ id, shown }) => {
          const subjects = subjectsOf(shown);
          const [file] = filesIn(subjects);
          return (
            <AskingRun key={id} value={shown.run}>
              <figure>
                {file ? (
                  <Thumbnail file={file} name={shown.takes?.[0]?.prompt ?? "The result"} />
                ) : (
                  subjects.length > 0 && <Value value={subjects} name="The result" isSmall />
                )}
                <figcaption className="clamped quiet">{messageOf(shown)}</figcaption>
              </figure>
            </AskingRun>
          );
        })}
      </Scroller>
      <p className="quiet">Their runs go on, and pay for the steps that follow.</p>
      <ErrorNotice error={approving.error} />
      <button
        ref={button}
        type="button"
        className="primary"
        disabled={!isArmed || approving.isBusy}
        onClick={() => approving.perform()}
      >
        Approve {count(slots.length)}
      </button>
    </Dialog>
  );
}
