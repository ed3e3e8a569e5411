import { constants, lstat, mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Access, ReplicateAgentError, type Sandbox } from "@replicate-agent/core";

/** One owner's rules. A request must pass those of every owner in the chain of calls. */
export interface Grant {
  /** Such as `tool "demo.echo"`. */
  readonly owner: string;
  readonly access: Access;
  /** The folder that the paths in `access` are relative to. */
  readonly dir: string;
}

const MAX_REDIRECTS = 10;
const CREDENTIALS = ["authorization", "cookie", "proxy-authorization"];
const WRITE_NO_LINK = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_NOFOLLOW;

/** @param cwd The folder that paths passed to the sandbox are relative to. */
export function createSandbox(grants: readonly Grant[], cwd: string, signal: AbortSignal): Sandbox {
  const read = async (path: string, as?: "bytes"): Promise<string | Uint8Array> =>
    readFile(await allowedPath(grants, "read", resolve(cwd, path)), { encoding: as ? null : "utf8", signal });
  return {
    fetch: async (url, init = {}) => confinedFetch(grants, new URL(url), init, signal),
    readFile: read as Sandbox["readFile"],
    async writeFile(path, content) {
      const real = await allowedPath(grants, "write", resolve(cwd, path));
      await mkdir(dirname(real), { recursive: true });
      await writeFile(real, content, { flag: WRITE_NO_LINK });
    },
  };
}

/** Follows redirects manually, so that each host is checked before a request is sent to it. */
async function confinedFetch(
  grants: readonly Grant[],
  first: URL,
  init: RequestInit,
  stop: AbortSignal,
): Promise<Response> {
  const headers = new Headers(init.headers);
  const signal = init.signal ? AbortSignal.any([init.signal, stop]) : stop;
  let { method = "GET", body } = init;

  for (let url = first, redirects = 0; ; redirects += 1) {
    assertHost(grants, url);
    const response = await fetch(url, { ...init, method, body, headers, signal, redirect: "manual" });
    const location = response.headers.get("location");
    if (
      ![301, 302, 303, 307, 308].includes(response.status) ||
      location === null ||
      init.redirect === "manual"
    )
      return response;

    await response.body?.cancel();
    if (init.redirect === "error" || redirects === MAX_REDIRECTS)
      throw new TypeError(`${first.host} redirected too often.`);

    const next = new URL(location, url);
    if (next.origin !== url.origin) for (const name of CREDENTIALS) headers.delete(name);
    if (response.status === 303 || (response.status < 303 && method.toUpperCase() === "POST"))
      [method, body] = ["GET", undefined];
    url = next;
  }
}

function assertHost(grants: readonly Grant[], url: URL): void {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const matches = (rule: string): boolean =>
    new URL(`http://${rule}`).hostname === url.hostname && (/:(\d+)$/.exec(rule)?.[1] ?? port) === port;
  const isWeb = /^https?:$/.test(url.protocol);
  const refusing = grants.find(({ access }) => !isWeb || !access.network?.some(matches));
  if (refusing)
    throw denied(isWeb ? `reach ${url.host}` : `fetch a ${url.protocol} URL`, "network", refusing);
}

/** Checks a path against every grant, and gives it with its links resolved. The caller must open the resolved path. */
async function allowedPath(grants: readonly Grant[], mode: "read" | "write", path: string): Promise<string> {
  const real = await resolveLinks(path);
  for (const grant of grants) {
    const roots = await Promise.all(
      (grant.access[mode] ?? []).map((dir) => resolveLinks(resolve(grant.dir, dir))),
    );
    if (!roots.some((root) => root && real && isInside(real, root)))
      throw denied(`${mode} ${path}`, mode, grant);
  }
  return real as string;
}

/** Like `realpath`, for a path whose end may not exist yet. A link that leads nowhere gives `undefined`. */
async function resolveLinks(path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined || (await lstat(path).catch(() => undefined)) || dirname(path) === path) return real;
  const parent = await resolveLinks(dirname(path));
  return parent && join(parent, basename(path));
}

export function isInside(path: string, root: string): boolean {
  const route = relative(root, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

function denied(what: string, rule: string, { owner }: Grant): ReplicateAgentError {
  return new ReplicateAgentError(
    `Access denied: cannot ${what}, which access.${rule} of ${owner} does not allow.`,
    {
      code: "access_denied",
    },
  );
}
