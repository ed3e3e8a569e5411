import { useEffect, useLayoutEffect } from "react";

/** How far down each entry of the history was scrolled, by the number that the entry is given. */
const positions = new Map<number, number>();
/** For how many frames a position is tried, while the screen grows to its full height. */
const RESTORE_FRAMES = 30;

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title !== undefined) document.title = title;
  }, [title]);
}

/** Opens a new screen at its top, and one that Back returns to where it was left. */
export function useScrollMemory(path: string): void {
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    const top = positions.get(history.state?.entry) ?? 0;
    let frame = 0;
    const restore = (framesLeft: number): void => {
      scrollTo(0, top);
      if (scrollY < top - 1 && framesLeft > 0) frame = requestAnimationFrame(() => restore(framesLeft - 1));
    };
    restore(RESTORE_FRAMES);

    const note = (): void => {
      if (history.state?.entry === undefined)
        history.replaceState({ ...history.state, entry: Math.random() }, "");
      positions.set(history.state.entry, scrollY);
    };
    // A link is about to be followed, or the page has come to rest.
    const events = ["click", "scrollend"];
    for (const type of events) addEventListener(type, note, true);
    return () => {
      cancelAnimationFrame(frame);
      for (const type of events) removeEventListener(type, note, true);
    };
  }, [path]);
}
