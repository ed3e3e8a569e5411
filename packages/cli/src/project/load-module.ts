import { realpath } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { DefinitionError, definitionsLoader, messageOf, readText } from "@replicate-agent/engine";

/** `path:line:column` at the end of a stack frame, or of a syntax error's message. */
const SOURCE_LOCATION = /^\s*(?:at (?:async )?(?:.*? \()?)?((?:file:\/\/|\/|[A-Z]:[\\/]).*):(\d+):\d+\)?$/gm;

/** Deep enough to reach the user's line from inside the engine. */
const STACK_FRAMES = 50;

export function isModule(file: string): boolean {
  return /\.[cm]?[jt]s$/i.test(file);
}

/** Runs a TypeScript or JavaScript module, which may import `virtualModules` without installing them. */
export async function loadModule(file: string, virtualModules: Record<string, unknown>): Promise<void> {
  const source = await readText(file);
  const path = await realpath(file);
  const { createJiti } = await import("jiti");
  definitionsLoader.name = "jiti";
  Error.stackTraceLimit = Math.max(Error.stackTraceLimit, STACK_FRAMES);
  try {
    // Left to choose, jiti tries Node's own import first, and runs the module a second time if that throws.
    await createJiti(path, { virtualModules }).evalModule(source, {
      filename: path,
      async: true,
      forceTranspile: true,
    });
  } catch (cause) {
    const message = messageOf(cause)
      .replaceAll(SOURCE_LOCATION, "")
      .replace(/\nRequire stack:.*/s, "")
      .trim();
    throw new DefinitionError(`${locationOf(cause, file, path)}: ${message}`, { code: "bad_module", cause });
  }
}

/** The module's own line that led to the error, else that of a user's file which it imports. */
function locationOf(error: unknown, file: string, path: string): string {
  const trace = error instanceof Error ? `${error.message}\n${error.stack}` : "";
  const locations = Array.from(trace.matchAll(SOURCE_LOCATION), ([, source = "", line]) => ({
    source: source.startsWith("file:") ? fileURLToPath(source) : source,
    line,
  }));
  const own = locations.find(({ source }) => source === path);
  if (own) return `${file}:${own.line}`;
  const cliFolder = dirname(fileURLToPath(import.meta.url)) + sep;
  const imported = locations.find(
    ({ source }) => !source.includes("node_modules") && !source.startsWith(cliFolder),
  );
  return imported ? `${file}: ${imported.source}:${imported.line}` : file;
}
