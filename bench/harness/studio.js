import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { BIN, REPORT_USAGE, withProject } from "./project.js";

/** Gives `use` a `studio` command that is serving in a new project. `stop` gives what its process has used. */
export function withStudio(standIn, files, flags, use) {
  return withProject(standIn, files, async ({ dir, cli }) => {
    const args = ["--import", REPORT_USAGE, BIN, "studio", "--port", "0", "--json", ...flags];
    const child = spawn(process.execPath, args, {
      cwd: dir,
      env: standIn.env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const { url, token } = JSON.parse((await once(createInterface(child.stdout), "line"))[0]);
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const send = (path, json) =>
      fetch(new URL(`/api${path}`, url), {
        headers,
        ...(json && { method: "POST", body: JSON.stringify(json) }),
      });
    const stop = async () => {
      child.kill("SIGTERM");
      await once(child, "close");
      return JSON.parse(readFileSync(join(dir, "usage.json"), "utf8"));
    };
    try {
      return await use({ url, dir, cli, send, stop });
    } finally {
      child.kill("SIGKILL");
    }
  });
}
