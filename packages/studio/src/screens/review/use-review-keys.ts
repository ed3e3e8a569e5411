import { type RefObject, useEffect, useRef } from "react";
import { ARMING_MS } from "../../ui/use-armed.js";

/** A key that does nothing is taken for typing, which is over after a pause of this length. */
const TYPING_MS = 800;

/**
 * Lets the keyboard work a queue. A key presses the button that names it in `aria-keyshortcuts`, so it can do nothing
 * that a click could not. It acts on the card that has the focus, or else on the first open one in view.
 */
export function useReviewKeys(queue: RefObject<HTMLElement | null>): { advanceFrom(card: Element): void } {
  // No key answers until this time. That covers a key which is pressed twice, and a note that is typed into no field.
  const lockedUntil = useRef(0);
  const cards = (): HTMLElement[] => [...(queue.current?.querySelectorAll<HTMLElement>(".question") ?? [])];

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).closest("input, textarea, select") !== null;
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog"))
        return;
      const all = cards();
      const focused = all.find((card) => card.contains(document.activeElement) && isInView(card));
      const current = focused ?? all.find((card) => card.matches(".open") && isInView(card));

      const key = event.key.toUpperCase();
      if (key.length > 1) return;
      // Some keyboards need Shift for a digit.
      const isForAll = event.shiftKey && key === "A";
      const button = (isForAll ? document : current)?.querySelector<HTMLButtonElement>(
        `button[aria-keyshortcuts="${CSS.escape(isForAll ? "Shift+A" : key)}"]:enabled`,
      );
      const isAnswer = !isForAll && /[A\d]/.test(key);

      if (key === "J" || key === "K")
        goTo(current ? all[all.indexOf(current) + (key === "J" ? 1 : -1)] : all[0]);
      else if (button && !event.repeat && !(isAnswer && event.timeStamp < lockedUntil.current)) {
        event.preventDefault();
        if (!isForAll) current?.focus({ preventScroll: true });
        button.click();
      } else lockedUntil.current = event.timeStamp + TYPING_MS;
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return {
    advanceFrom(card) {
      lockedUntil.current = performance.now() + ARMING_MS;
      const all = cards();
      goTo(
        all.slice(all.indexOf(card as HTMLElement) + 1).find((each) => each.matches(".open")) ??
          (card as HTMLElement),
      );
    },
  };
}

function goTo(card: HTMLElement | undefined): void {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "start" });
}

/** Whether a good part of a card is in the window. */
function isInView(card: Element): boolean {
  const { top, bottom, height } = card.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) > Math.min(height, innerHeight) / 2;
}
