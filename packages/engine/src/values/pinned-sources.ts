import { shared } from "@replicate-agent/core";

// A function counts in a hash by its source, but the bundler rewrites the source of the engine's own functions in
// every build. They therefore count by the fixed texts below, which stored runs were hashed with. Do not edit them.

const SOURCES = {
  extractPrompt: `function extractPrompt(value) {
  const prompt = isRecord(value) ? value.prompt : value;
  if (typeof prompt === "string") return { prompt };
  throw new InputError(
    \`extract_prompt needs text, or an object with a "prompt", but got \${describeValue(value)}.\`,
    {
      code: "type_mismatch"
    }
  );
}`,
  remoteTool: "(input, { signal: signal22 }) => tool.call(input, signal22)",
  skillLoader: `({ name, file: file2 }, context2) => {
      const { text, dir } = skills.find((skill) => skill.name === name);
      return file2 ? context2.readFile(resolve7(dir, file2)) : text;
    }`,
  passOn: "function passOn(input) {\n  return input;\n}",
};

const pinned = shared("pinned-sources", () => new WeakMap<object, string>());

/** Makes one of the engine's own functions count in hashes by its fixed text. */
export function pinSource<F extends object>(name: keyof typeof SOURCES, ownFunction: F): F {
  pinned.set(ownFunction, SOURCES[name]);
  return ownFunction;
}

export function pinnedSourceOf(anyFunction: object): string | undefined {
  return pinned.get(anyFunction);
}

export function sourceOf(anyFunction: object): string {
  return pinnedSourceOf(anyFunction) ?? String(anyFunction);
}
