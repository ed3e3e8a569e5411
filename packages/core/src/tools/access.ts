import { DefinitionError } from "../errors.js";
import { assertOptions, type OptionRule, rules } from "../options.js";

/** What a context may reach. What is not listed is denied. */
export interface Access {
  /** Each entry is a `host` or a `host:port`. */
  readonly network?: readonly string[];
  /** Folders, relative to the definitions file. For a definition in code, they are relative to where the run began. */
  readonly read?: readonly string[];
  readonly write?: readonly string[];
}

/** The network and the disk, as far as `access` allows. A denial is an error with the code `access_denied`. */
export interface Sandbox {
  fetch(url: string | URL, init?: RequestInit): Promise<Response>;
  /** Gives UTF-8 text, or with `"bytes"` the bytes. */
  readFile(path: string): Promise<string>;
  readFile(path: string, as: "bytes"): Promise<Uint8Array>;
  writeFile(path: string, content: string | Uint8Array): Promise<void>;
}

const HOST = /^([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:\d{1,5})?$/;

const hosts: OptionRule = [
  "a list of hosts, each written as host or host:port, with no scheme, path or *",
  (list) => Array.isArray(list) && list.every((host) => HOST.test(host) && URL.canParse(`http://${host}`)),
];

/** Checks the `access` of a tool, an agent or a pipeline. */
export function assertAccess(label: string, definition: { readonly access?: Access | undefined }): void {
  const unsupported = ["allowedUrls", "allowedPaths"].find((key) => key in definition);
  if (unsupported) {
    throw new DefinitionError(
      `${label}: ${unsupported} is not supported. Use access: { network: [host], read: [dir], write: [dir] }.`,
      { code: "unknown_key" },
    );
  }
  if (definition.access === undefined) return;
  assertOptions(`${label}, access`, definition.access, {
    network: hosts,
    read: rules.texts,
    write: rules.texts,
  });
}
