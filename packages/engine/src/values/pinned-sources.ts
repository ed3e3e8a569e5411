import { shared } from "@replicate-agent/core";

// A function counts in a hash by its source. The bundler rewrites the source of the engine's own functions in every
// build, so those whose steps may have side effects count by fixed texts: the ones that stored runs were hashed with.

/** The first release's command and its library were bundled differently. New hashes use the command's texts. */
export type Bundle = "command" | "library";

const extractPrompt = (error: string): string => `function extractPrompt(value) {
  const prompt = isRecord(value) ? value.prompt : value;
  if (typeof prompt === "string") return { prompt };
  throw new ${error}(
    \`extract_prompt needs text, or an object with a "prompt", but got \${describeValue(value)}.\`,
    {
      code: "type_mismatch"
    }
  );
}`;

const remoteTool = (signal: string): string =>
  `(input, { signal: ${signal} }) => tool.call(input, ${signal})`;

const SOURCES = {
  extractPrompt: { command: extractPrompt("InputError"), library: extractPrompt("InputError3") },
  remoteTool: { command: remoteTool("signal22"), library: remoteTool("signal2") },
};

const pinned = shared("pinned-sources", () => new WeakMap<object, Record<Bundle, string>>());

export function pinSource<F extends object>(name: keyof typeof SOURCES, ownFunction: F): F {
  pinned.set(ownFunction, SOURCES[name]);
  return ownFunction;
}

export function sourceOf(anyFunction: object, bundle: Bundle): string {
  return pinned.get(anyFunction)?.[bundle] ?? String(anyFunction);
}
