import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono } from "hono";
import type { Env } from "./router.js";

/** The pages load only their own script and the server's files. */
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const FILES: Readonly<Record<string, readonly [name: string, type: string]>> = {
  "/": ["index.html", "text/html"],
  "/review": ["index.html", "text/html"],
  "/studio.js": ["studio.js", "text/javascript"],
  "/studio.css": ["studio.css", "text/css"],
};

/** Serves the studio's pages from the folder that `@replicate-agent/studio` has built. */
export function pageRoutes(app: Hono<Env>, dir: string, basePath: string): void {
  for (const [path, [name, type]] of Object.entries(FILES)) {
    app.get(path, async () => {
      const text = await readFile(join(dir, name), "utf8");
      const headers = { "content-type": `${type}; charset=utf-8`, "content-security-policy": POLICY };
      return new Response(
        name === "index.html" ? text.replace('data-api="/api"', `data-api="${basePath}"`) : text,
        { headers },
      );
    });
  }
}

/** What a person sees who opens a page without the token. Only the two texts here are ever put into it. */
export function signInPage(isReview: boolean): Response {
  const advice = isReview
    ? "This review link does not work. It may have expired or been revoked. Ask for a new one."
    : "Open the address that the studio printed when it started. It has the token that signs you in.";
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>Not signed in</title>
<main style="font: 1rem/1.5 system-ui; max-width: 28rem; margin: 20vh auto; padding: 1rem"><h1>Not signed in</h1><p>${advice}</p></main></html>`;
  return new Response(html, {
    status: 401,
    headers: { "content-type": "text/html; charset=utf-8", "www-authenticate": "Bearer" },
  });
}
