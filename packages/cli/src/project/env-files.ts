import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { hideCredential, messageOf, readLenientText } from "@replicate-agent/engine";

export const ENV_FILE = ".env";

/** The file that each variable came from. This map is global, because the environment is global too. */
const sources = new Map<string, string>();

/**
 * Loads the `.env` files in these folders into the environment, after removing the variables that an earlier call
 * loaded. A variable that is already set is not replaced, so the environment wins, and then the first file. Other
 * programs may own such a file, so content that cannot be read causes only a warning.
 *
 * @returns The warnings, which quote no value.
 */
export async function loadEnvFiles(dirs: readonly string[]): Promise<string[]> {
  for (const name of sources.keys()) delete process.env[name];
  sources.clear();
  const warnings: string[] = [];
  for (const file of new Set(dirs.map((dir) => resolve(dir, ENV_FILE)))) {
    const variables = await readVariables(file, warnings);
    hideCredential(variables.REPLICATE_API_TOKEN);
    for (const [name, value] of Object.entries(variables).filter(([name]) => !isSet(name))) {
      process.env[name] = value;
      sources.set(name, file);
    }
  }
  return warnings;
}

/** Where a variable that is set came from, in words that follow "from". */
export function sourceOf(name: string): string {
  return sources.get(name) ?? "the environment";
}

/** A proxy variable has two spellings, and a file must not override one with the other. */
function isSet(name: string): boolean {
  const spellings = /^(https?|no)_proxy$/i.test(name) ? [name.toLowerCase(), name.toUpperCase()] : [name];
  return spellings.some((spelling) => process.env[spelling] !== undefined);
}

async function readVariables(file: string, warnings: string[]): Promise<Record<string, string>> {
  try {
    if (!existsSync(file)) {
      if (existsSync(`${file}.txt`)) warnings.push(`${file}.txt is not read. Rename it to ${ENV_FILE}.`);
      return {};
    }
    // A Python virtual environment is often a folder of this name.
    if (statSync(file).isDirectory()) return {};
    const { parseEnv } = await import("./parse-env.js");
    return parseEnv(await readLenientText(file), (line, problem) =>
      warnings.push(`${file}:${line}: ${problem}`),
    );
  } catch (error) {
    warnings.push(messageOf(error));
    return {};
  }
}
