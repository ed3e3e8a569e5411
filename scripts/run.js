import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

// npm hands its own flags down as variables, and pnpm obeys them: `--global` and `--force` in an install from git,
// `--silent` even for errors. Only those that say how to reach the registry are meant for it.
const NPM_FLAG =
  /^npm_config_(?!.*(registry|proxy|auth|cafile|cert|ssl|cache|offline|userconfig|globalconfig))/i;

/** Runs the pinned pnpm, with its output on stderr. `args` goes through a shell, which `npx` needs on Windows. */
export function pnpm(args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NPM_FLAG.test(name)));
  exitOnFailure(
    spawnSync(`npx --yes --prefer-offline ${packageManager} ${args}`, {
      cwd: root,
      env: { ...env, TURBO_TELEMETRY_DISABLED: "1", npm_config_update_notifier: "false" },
      shell: true,
      stdio: ["ignore", 2, 2],
    }),
  );
}

/** Runs a script from `node_modules` without a shell, so that its arguments arrive as they are. */
export function tool(script, ...args) {
  const path = join(root, "node_modules", script);
  exitOnFailure(spawnSync(process.execPath, [path, ...args], { cwd: root, stdio: "inherit" }));
}

function exitOnFailure({ error, signal, status }) {
  if (error) throw error;
  if (signal) process.kill(process.pid, signal);
  if (status !== 0) process.exit(status ?? 1);
}
