import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { hideCredential, loadWorkflowsFile, type ToolMetadata } from "@replicate-agent/engine";
import type { DefinitionsHost } from "../host.js";
import { isModule, loadModule } from "./load-module.js";

export const DEFAULT_YAML = "replicate-agent.yaml";

let builtInTools: readonly ToolMetadata[] | undefined;

export function isBuiltIn(tool: ToolMetadata): boolean {
  return builtInTools?.includes(tool) ?? false;
}

/** The files that were named, or else the usual ones in the current folder. */
export function definitionFiles(named: readonly string[] | undefined): readonly string[] {
  return named ?? [DEFAULT_YAML, "replicate-agent.config.ts"].filter((file) => existsSync(file));
}

/** Returns the folders whose `.env` applies to these definition files. With no files, that folder is `cwd`. */
export function envDirsOf(files: readonly string[], cwd: string = "."): string[] {
  return files.length > 0 ? files.map((file) => dirname(file)) : [cwd];
}

/** Registers what the files define, in order, and gives the folders in which to look for skills. */
export async function loadDefinitions(host: DefinitionsHost, files: readonly string[]): Promise<string[]> {
  // The definitions can read these keys whether or not their providers are used, as in an offline run.
  for (const name of ["REPLICATE_API_TOKEN", "FAL_KEY", "FAL_KEY_SECRET"]) hideCredential(process.env[name]);
  // A project's own tool replaces a built-in one of the same name.
  builtInTools ??= await host.registerTools?.();
  for (const file of files) {
    if (isModule(file)) await loadModule(file, { ...(await host.modules()), ...(await zodFor(host, file)) });
    else
      await loadWorkflowsFile(file, {
        providers: host.providerTypes,
        mcpServer: async (settings) => (await host.mcp()).mcpServer(settings),
      });
  }
  return files.map((file) => resolve(dirname(file), "skills"));
}

/** A project that has installed zod keeps its own version. */
async function zodFor(host: DefinitionsHost, file: string): Promise<Record<string, unknown>> {
  try {
    createRequire(realpathSync(file)).resolve("zod");
    return {};
  } catch {
    const zod = await host.zod();
    return { zod, "zod/v4": zod };
  }
}
