import assert from "node:assert/strict";
import { ReplicateAgentError } from "@replicate-agent/engine";
import { AGENT, type Cases, callOf } from "./case-context.js";

export const ENGINE_CASES: Cases = {
  async "answers a run of the engine"({ subject, runtime, signal }) {
    const { status, error } = await runtime().runAgent(AGENT, subject.input, { signal });
    assert.equal(status, "succeeded", error?.message);
  },
};

export const DESCRIBE_CASES: Cases = {
  async "describes a model in JSON, under a reference that it knows again"({ subject }) {
    const info = await subject.provider().describe?.(subject.model);
    assert.ok(typeof info?.model === "string", "describe must give the reference to call, as `model`.");
    assert.doesNotMatch(JSON.stringify(info), /"\$ref":"/, "Schemas must hold no $ref.");
    const again = await subject.provider().describe?.(info.model);
    assert.deepEqual([again?.model, again?.version], [info.model, info.version]);
  },
};

export const UNKNOWN_MODEL_CASES: Cases = {
  async "refuses an unknown model"({ subject }) {
    await assert.rejects(
      async () => subject.provider().describe?.(subject.unknownModel as string),
      (error) => ReplicateAgentError.isInstance(error) && error.code === "unknown_model",
      'describe must throw a ProviderError with the code "unknown_model".',
    );
  },
};

export const FAILURE_CASES: Cases = {
  async "fails a run of the engine when its call fails"({ subject, runtime, signal }) {
    const { model, input } = callOf(subject, subject.failing);
    const { status } = await runtime(model).runAgent(AGENT, input, { signal });
    assert.equal(status, "failed");
  },
};
