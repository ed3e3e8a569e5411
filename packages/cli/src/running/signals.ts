import type { Output } from "../output/output.js";
import { describeError } from "../program/errors.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";

/** npm passes Ctrl-C on to a child that has already had it from the terminal, so one press can arrive twice. */
const DUPLICATE_SIGNAL_MS = 150;

export interface SignalListeners {
  /** Whether there is a run to stop yet. */
  hasStarted(): boolean;
  notice(message: string): void;
  exit(code: ExitCode): void;
}

export interface StopSignals {
  readonly signal: AbortSignal;
  readonly detach: AbortSignal;
  stopListening(): void;
}

/** Ctrl-C cancels the run, and a second one exits. Whatever else would end the process leaves the jobs for a resume. */
export function listenForStopSignals({ hasStarted, notice, exit }: SignalListeners): StopSignals {
  const cancel = new AbortController();
  const detach = new AbortController();
  let canceledAt = 0;

  const interrupt = (): void => {
    if (!hasStarted()) exit(EXIT.canceled);
    else if (!cancel.signal.aborted) {
      canceledAt = performance.now();
      notice("Canceling. Press Ctrl-C again to exit at once.");
      cancel.abort();
    } else if (performance.now() - canceledAt > DUPLICATE_SIGNAL_MS) exit(EXIT.canceled);
  };
  const leave = (): void => (hasStarted() ? detach.abort() : exit(EXIT.paused));
  const crash = (error: unknown): void => {
    notice(`Stopping, because of an error outside any step: ${describeError(error)}`);
    if (hasStarted()) detach.abort();
    else exit(EXIT.failed);
  };

  const listeners = Object.entries({
    SIGINT: interrupt,
    SIGTERM: leave,
    SIGHUP: leave,
    uncaughtException: crash,
  });
  for (const [event, listener] of listeners) process.on(event, listener);
  return {
    signal: cancel.signal,
    detach: detach.signal,
    stopListening() {
      for (const [event, listener] of listeners) process.off(event, listener);
    },
  };
}

/**
 * Has a server stop when it is told to, or when an error outside any step would end the process. Ctrl-C is meant for the
 * server and not for its clients' runs, so no signal cancels them. The function that it returns gives the exit code.
 */
export function stopOnSignals(output: Output, stop: () => void): () => ExitCode {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // Stopping waits for the calls that cannot be collected later. A second Ctrl-C ends the process without them.
  process.once("SIGINT", () => setTimeout(() => process.off("SIGINT", stop), DUPLICATE_SIGNAL_MS));
  let exitCode: ExitCode = EXIT.succeeded;
  process.on("uncaughtException", (error) => {
    output.error(`Stopping, because of an error outside any step: ${describeError(error)}`);
    exitCode = EXIT.failed;
    stop();
  });
  return () => exitCode;
}
