import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { standInWith } from "../support/world.js";
import { type Open, project } from "./support.js";

/** A project whose runs are made by the command's own process. */
export const open: Open = async ({ files, env, ...options }) => {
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
