// Paid work is never lost and never bought twice in ordinary use. The cluster's tests run these cases on a worker too.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { standInWith, WRITER } from "../support/world.js";
import { commandCases } from "./commands.js";
import { fileCases } from "./files.js";
import { handlerCases } from "./handlers.js";
import { lostReplyCases } from "./lost-replies.js";
import { moneyCases } from "./money.js";
import { secretCases } from "./secrets.js";
import { define, type Open, project, RUN } from "./support.js";

const open: Open = async ({ files, env, ...options }) => {
  const standIn = await standInWith(options);
  const dir = tempDir(files);
  return project({
    standIn,
    dir,
    stateDir: join(dir, ".replicate-agent"),
    start(args, more = {}) {
      const started = startCli(args, { cwd: dir, ...more, env: { ...standIn.env, ...env, ...more.env } });
      onTestFinished(() => void started.child.kill("SIGKILL"));
      return started;
    },
    async crash({ child, done }) {
      child.kill("SIGKILL");
      await done;
    },
  });
};

commandCases(open);
lostReplyCases(open);
fileCases(open);
secretCases(open);
moneyCases(open);
handlerCases(open);

describe("runs.db", () => {
  it("is a whole copy of the runs after a clean exit", async () => {
    const { run, dir, stateDir } = await open({ files: define([{ agent: WRITER }]) });
    await run(RUN);
    mkdirSync(join(dir, "copy"));
    copyFileSync(join(stateDir, "runs.db"), join(dir, "copy/runs.db"));
    const { stdout } = await run(["runs", "list", "--state-dir", "copy", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject([{ workflow: "demo", status: "succeeded" }]);
  });
});
