import { useEffect, useState } from "react";

/** This is longer than the gap in a double click. */
export const ARMING_MS = 500;

/**
 * Becomes true a moment after `isReady` has. A button that spends or approves waits for it, so that it cannot take a
 * click that was meant for whatever was in its place.
 */
export function useArmed(isReady: boolean = true): boolean {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setArmed, isReady ? ARMING_MS : 0, isReady);
    return () => clearTimeout(timer);
  }, [isReady]);
  return isArmed && isReady;
}
