/** `refused` is wrong usage, definition or input, with nothing spent. The others are the ways in which a run ends. */
export const EXIT = { succeeded: 0, failed: 1, refused: 2, paused: 3, canceled: 130 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
