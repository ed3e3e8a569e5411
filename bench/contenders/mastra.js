import assert from "node:assert/strict";
import { join as joinPath } from "node:path";
import { pathToFileURL } from "node:url";
import { Mastra } from "@mastra/core/mastra";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { z } from "zod";

const SCHEMAS = { inputSchema: z.any(), outputSchema: z.any() };
/** Both options are on by default, and neither is needed to record a step. */
const FASTEST = { validateInputs: false, emitStepEvents: false };

export async function openKit(dir, storageVersion) {
  const storage = await openLibsql(dir);
  const stepOf = (id, step) => createStep({ id, ...SCHEMAS, execute: ({ inputData }) => step(inputData) });
  const begin = () => createWorkflow({ id: "flow", ...SCHEMAS, options: { ...FASTEST, storageVersion } });
  const flowOf = (draft) => {
    const mastra = new Mastra({ workflows: { flow: draft.commit() }, storage, logger: false });
    const workflow = mastra.getWorkflow("flow");
    return {
      async run(inputData) {
        const run = await workflow.createRun();
        const { status, error, result } = await run.start({ inputData });
        assert.equal(status, "success", error?.message);
        return { id: run.runId, output: result };
      },
      async recorded(id) {
        const { status, steps } = await workflow.getWorkflowRunById(id);
        assert.equal(status, "success");
        // A foreach is one step, whose output lists those of its items.
        return Object.values(steps).flatMap((step) => (step.status === "success" ? step.output : [])).length;
      },
    };
  };

  return { stepOf, begin, flowOf };
}

export async function open(dir, storageVersion = 1) {
  const { stepOf, begin, flowOf } = await openKit(dir, storageVersion);
  return {
    chain: (ids, step) => flowOf(ids.reduce((draft, id) => draft.then(stepOf(id, step)), begin())),
    fanOut: (ids, step, join) =>
      flowOf(
        begin()
          .parallel(ids.map((id) => stepOf(id, step)))
          .then(stepOf("join", (values) => join(Object.values(values)))),
      ),
  };
}

async function openLibsql(dir) {
  const { LibSQLStore } = await import("@mastra/libsql");
  const storage = new LibSQLStore({ id: "bench", url: pathToFileURL(joinPath(dir, "mastra.db")).href });
  await storage.init();
  return storage;
}
