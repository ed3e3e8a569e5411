import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";

export interface Action<Arguments extends unknown[]> {
  /** Does nothing while the action is under way, so a double click makes one request. */
  perform(...given: Arguments): void;
  readonly isBusy: boolean;
  readonly error: Error | undefined;
}

/** Makes a request that changes something, and then has the screen's data fetched again. */
export function useAction<Arguments extends unknown[] = []>(
  request: (...given: Arguments) => Promise<unknown>,
): Action<Arguments> {
  const client = useQueryClient();
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  // State changes only with the next render, which may come after the second click.
  const isUnderWay = useRef(false);

  const perform = async (...given: Arguments): Promise<void> => {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    setState({ isBusy: true });
    const error = await request(...given).then(
      () => undefined,
      (cause: Error) => cause,
    );
    void client.invalidateQueries({ predicate: ({ meta }) => !meta?.isForecast });
    isUnderWay.current = false;
    setState({ isBusy: false, error });
  };
  return { perform: (...given) => void perform(...given), isBusy: state.isBusy, error: state.error };
}
