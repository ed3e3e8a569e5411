import { type RefObject, useEffect, useRef } from "react";
import { ARMING_MS } from "../../ui/use-armed.js";

/**
 * Lets the keyboard work a queue. A key presses the button that names it in `aria-keyshortcuts`, so it can do nothing
 * that a click could not. It acts on the card that has the focus, or else on the first open one in view.
 */
export function useReviewKeys(queue: RefObject<HTMLElement | null>): { advanceFrom(card: Element): void } {
  const advancedAt = useRef(0);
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
      if (key === "J" || key === "K") {
        advancedAt.current = 0;
        goTo(current ? all[all.indexOf(current) + (key === "J" ? 1 : -1)] : all[0]);
      }
      // A key that is held, or pressed twice, must not answer the card that has just come into view.
      if (!/^[A-Z\d]$/.test(key) || event.repeat || event.timeStamp - advancedAt.current < ARMING_MS) return;
      // Some keyboards need Shift for a digit.
      const isForAll = event.shiftKey && key === "A";
      const button = (isForAll ? document : current)?.querySelector<HTMLElement>(
        `[aria-keyshortcuts="${isForAll ? "Shift+A" : key}"]`,
      );
      if (!button) return;
      event.preventDefault();
      if (!isForAll) current?.focus({ preventScroll: true });
      button.click();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return {
    advanceFrom(card) {
      advancedAt.current = performance.now();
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
