import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { imageModel, startStandIn, textModel } from "@replicate-agent/testing";
import { onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Without what `npm run` says about this checkout, and without any real token. */
const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle)_|npm_config_local_prefix|INIT_CWD|NODE_PATH|REPLICATE_)/i.test(name),
  ),
);

/** Without this checkout's tools, which an install from git must bring itself. */
const PATH = process.env.PATH?.split(delimiter)
  .filter((dir) => !dir.startsWith(ROOT))
  .join(delimiter);

/** Gives the command's stdout, or rejects with all that it printed. */
export function run(cwd: string, [command = "", ...args]: string[], env: Record<string, string> = {}) {
  return new Promise<string>((resolve, reject) => {
    execFile(command, args, { cwd, env: { ...USER_ENV, PATH, ...env } }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    ).stdin?.end();
  });
}

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

export const PUBLISHED = ["packages", "apps"]
  .flatMap((parent) =>
    readdirSync(join(ROOT, parent), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => readJson(ROOT, parent, name, "package.json")),
  )
  .filter((manifest) => !manifest.private);

/** The tarball that `npm run pack` made. */
export function tarball(name: string) {
  const { version } = PUBLISHED.find((manifest) => manifest.name === name);
  return join(ROOT, "tarballs", `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
}

export const libraries = (...names: string[]) => names.map((name) => tarball(`@replicate-agent/${name}`));

export function npmInstall(cwd: string, args: string[], env?: Record<string, string>) {
  return run(cwd, ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...args], env);
}

/** A new project outside the checkout, with these files and dependencies. */
export async function project(dependencies: string[], files: Record<string, string> = {}) {
  const dir = tempDir({ "package.json": '{ "private": true, "type": "module" }', ...files });
  await npmInstall(dir, dependencies);
  return dir;
}

/** What npm installed in a project, by name. */
export function installed(dir: string): Record<string, { hasInstallScript?: boolean }> {
  const { packages } = readJson(dir, "node_modules/.package-lock.json");
  return Object.fromEntries(
    Object.keys(packages).map((path) => [path.split("node_modules/").at(-1), packages[path]]),
  );
}

export const EXAMPLE = readFileSync(join(ROOT, "examples/content-pipeline.yaml"), "utf8");

/** A stand-in with the example's models. */
export async function exampleStandIn() {
  const standIn = await startStandIn({
    models: [
      textModel("meta/meta-llama-3-70b-instruct"),
      textModel("meta/meta-llama-3.1-405b-instruct"),
      imageModel("black-forest-labs/flux-1.1-pro"),
    ],
  });
  onTestFinished(() => standIn.close());
  return standIn;
}
