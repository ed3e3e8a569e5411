import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { expectWorkingCli } from "./installed-cli.js";
import { npmInstall, ROOT, readJson, run, tarball } from "./support.js";

/** A repository of the working tree, so that uncommitted changes are checked too. */
async function repositoryUrl() {
  const dir = tempDir();
  const listed = await run(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(dir, file));
  }
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await run(dir, [...git, "init"]);
  await run(dir, [...git, "add", "--all"]);
  await run(dir, [...git, "commit", "--no-gpg-sign", "--message", "Snapshot"]);
  return `git+${pathToFileURL(dir)}`;
}

test("the CLI installs from git, into a project and globally", async () => {
  const url = await repositoryUrl();
  // The first install builds from nothing; the second need not compile the same sources again.
  const env = { TURBO_CACHE_DIR: tempDir() };

  const project = tempDir({ "package.json": "{}" });
  await npmInstall(project, [url], env);
  await expectWorkingCli(join(project, "node_modules/.bin/replicate-agent"));

  const prefix = tempDir();
  await npmInstall(tempDir(), ["--global", "--install-links", "--prefix", prefix, url], env);
  await expectWorkingCli(join(prefix, "bin/replicate-agent"));
});

test("an install from git has the dependencies of the CLI's own package", async () => {
  const packed = await run(ROOT, ["tar", "-xzOf", tarball("replicate-agent"), "package/package.json"]);
  expect(readJson(ROOT, "package.json").dependencies).toEqual(JSON.parse(packed).dependencies);
});
