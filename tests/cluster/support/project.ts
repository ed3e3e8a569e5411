import { inject, onTestFinished } from "vitest";
import { type Open, project } from "../../promise/support.js";
import { startCli } from "../../support/cli.js";
import { cluster } from "./cluster.js";

/** A project whose runs are made by one worker process. */
export const onWorker: Open = async ({ files, env: more, ...standInOptions }) => {
  const { standIn, cwd, env, shared, startWorker } = await cluster(files, { env: more, ...standInOptions });
  let worker = await startWorker();
  return project({
    standIn,
    dir: cwd,
    stateDir: shared,
    start(args, options = {}) {
      const started = startCli([...args, "--temporal", inject("temporal")], {
        cwd,
        ...options,
        env: { ...env, ...options.env },
      });
      onTestFinished(() => void started.child.kill("SIGKILL"));
      return started;
    },
    async deploy(own) {
      await worker.kill("SIGTERM");
      worker = await startWorker({ own });
    },
    async crash({ child, done }, ownEnv) {
      child.kill("SIGKILL");
      await Promise.all([done, worker.kill()]);
      worker = await startWorker({ ownEnv });
    },
  });
};
