import { shared } from "@replicate-agent/core";

/**
 * Names the loader of this process's definition modules. A loader that transpiles modules sets its name here, because a
 * function's source text can then be compared only between processes that use the same loader.
 */
export const definitionsLoader: { name: string } = shared("definitions-loader", () => ({
  name: "the program",
}));
