import { shared } from "@replicate-agent/core";

/**
 * What has loaded this process's modules of definitions. A loader that transpiles them sets its name here, since a
 * function's source can then be compared only with that in a process with the same loader.
 */
export const definitionsLoader: { name: string } = shared("definitions-loader", () => ({
  name: "the program",
}));
