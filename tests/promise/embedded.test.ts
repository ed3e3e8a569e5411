// Paid work is never lost and never bought twice in ordinary use. The cluster's tests run these cases on a worker too.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { WRITER } from "../support/world.js";
import { commandCases } from "./commands.js";
import { editCases } from "./edits.js";
import { fileCases } from "./files.js";
import { handlerCases } from "./handlers.js";
import { open } from "./in-process.js";
import { lostReplyCases } from "./lost-replies.js";
import { moneyCases } from "./money.js";
import { secretCases } from "./secrets.js";
import { define, RUN } from "./support.js";

commandCases(open);
lostReplyCases(open);
fileCases(open);
secretCases(open);
moneyCases(open);
handlerCases(open);
editCases(open);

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
