import { setTimeout as sleep } from "node:timers/promises";
import { ProviderError } from "@replicate-agent/engine";
import { describe, expect, it } from "vitest";
import { providerConformance } from "../src/index.js";

const ended = (status) => ({
  status,
  error: { code: status, message: status, retryable: false },
  charged: false,
});
const DONE = { status: "succeeded", output: "done" };

const CALLS = {
  model: "good",
  input: { prompt: "Hi" },
  unknownModel: "unknown",
  failing: { model: "failing" },
  slow: { model: "slow" },
  timeout: 2,
};

async function describeModel(model) {
  if (model === "unknown") throw new ProviderError("No such model.", { code: "unknown_model" });
  return { model, callsTools: true };
}

/** A sound job provider, with the methods that `flaw` gives in place of its own. */
function jobSubject(flaw = (_sound, _jobs) => ({})) {
  const jobs = [];
  const sound = {
    name: "jobs",
    describe: describeModel,
    async start({ model, input }) {
      const id = String(jobs.length);
      jobs.push({ id, model, input, result: { good: DONE, failing: ended("failed") }[model] });
      return { id };
    },
    async wait({ id }, { signal }) {
      while (!jobs[id].result) await sleep(5, undefined, { signal });
      return jobs[id].result;
    },
    async cancel({ id }) {
      jobs[id].result ??= ended("canceled");
      return jobs[id].result;
    },
    async recover({ model }, { matches, claim }) {
      for (const { id, ...job } of jobs)
        if (job.model === model && matches(job.input) && (await claim(id))) return { id };
    },
  };
  return {
    ...CALLS,
    provider: () => ({ ...sound, ...flaw(sound, jobs) }),
    countJobs: () => jobs.length,
    finishSlow() {
      for (const job of jobs) job.result ??= DONE;
    },
  };
}

function runSubject(flaw = (_sound) => ({})) {
  const sound = {
    name: "runs",
    describe: describeModel,
    async run({ model, chat, signal, onChunk, reportUsage }) {
      if (model === "failing") throw new Error("Out of memory");
      if (model === "slow") await sleep(5000, undefined, { signal });
      onChunk("done");
      reportUsage({ outputTokens: 1 });
      return chat ? { text: "done", calls: [] } : "done";
    },
  };
  return { ...CALLS, provider: () => ({ ...sound, ...flaw(sound) }) };
}

const caseOf = (subject, words) => providerConformance(subject).find(({ name }) => name.includes(words));

describe.each([
  ["job", jobSubject()],
  ["run", runSubject()],
])("a sound %s provider", (_, subject) => {
  for (const { name, run } of providerConformance(subject)) it(name, run);
});

it.each([
  ["knows every model", "unknown model", () => ({ describe: async (model) => ({ model }) })],
  [
    "leaves a $ref",
    "describes",
    () => ({ describe: async (model) => ({ model, inputSchema: { $ref: "#/a" } }) }),
  ],
  [
    "puts a Date in its handle",
    "survives JSON",
    (sound) => ({ start: async (call) => ({ ...(await sound.start(call)), at: new Date() }) }),
  ],
  ...["survives JSON", "detached run"].map((words) => [
    "knows only the jobs of its own instance",
    words,
    (sound) => {
      let started = false;
      return {
        start(call) {
          started = true;
          return sound.start(call);
        },
        wait: async (...args) => (started ? sound.wait(...args) : ended("failed")),
      };
    },
  ]),
  ...["one job for each", "detached run"].map((words) => [
    "sends a start twice",
    words,
    (sound) => ({ start: (call) => sound.start(call).then(() => sound.start(call)) }),
  ]),
  [
    "gives identical starts one job",
    "one job for each",
    (sound, jobs) => ({ start: async (call) => (jobs.length > 0 ? { id: "0" } : sound.start(call)) }),
  ],
  [
    "gives an output once",
    "same result",
    (sound, jobs) => ({
      wait: (handle, context) =>
        sound
          .wait(handle, context)
          .finally(() => Object.assign(jobs[handle.id], { result: { ...DONE, output: null } })),
    }),
  ],
  ["ignores its signal", "stops waiting", (sound) => ({ wait: (handle) => sound.wait(handle, {}) })],
  [
    "cancels when a wait is aborted",
    "stops waiting",
    (sound) => ({
      wait: (handle, context) => sound.wait(handle, context).finally(() => sound.cancel(handle)),
    }),
  ],
  ...["cancels a running", "keeps the output"].map((words) => [
    "only says that it canceled",
    words,
    () => ({ cancel: async () => ended("canceled") }),
  ]),
  [
    "throws a job's failure",
    "failed job as a result",
    () => ({ wait: () => Promise.reject(new Error("Failed")) }),
  ],
  [
    "gives a failure no error",
    "failed job as a result",
    () => ({ wait: async () => ({ status: "failed" }) }),
  ],
  ["recovers nothing", "job is running", () => ({ recover: async () => undefined })],
  [
    "recovers only running jobs",
    "job has finished",
    (sound, jobs) => ({ recover: async (...args) => (jobs[0].result ? undefined : sound.recover(...args)) }),
  ],
  ...["job is running", "another call holds"].map((words) => [
    "recovers without claiming",
    words,
    (sound) => ({ recover: (lost, context) => sound.recover(lost, { ...context, claim: async () => true }) }),
  ]),
  [
    "gives up at a job that is held",
    "past identical jobs",
    () => ({ recover: async (_, { claim }) => ((await claim("0")) ? { id: "0" } : undefined) }),
  ],
  [
    "recovers a job with any input",
    "no job has the input",
    (sound) => ({ recover: (lost, context) => sound.recover(lost, { ...context, matches: () => true }) }),
  ],
])("a job provider that %s fails the case with “%s”", async (_, words, flaw) => {
  await expect(caseOf(jobSubject(flaw), words).run()).rejects.toThrow();
});

it.each([
  ["returns what is not data", "answers a run", () => ({ run: () => () => {} })],
  [
    "passes a failure off as an answer",
    "call fails",
    (sound) => ({ run: (call) => sound.run(call).catch(String) }),
  ],
  [
    "streams other text",
    "streams nothing but",
    (sound) => ({ run: (call) => sound.run(call).then(() => "other") }),
  ],
  ["misnames its usage", "reports usage", () => ({ run: ({ reportUsage }) => reportUsage({ tokens: 1 }) })],
  [
    "reports NaN",
    "reports usage",
    () => ({ run: ({ reportUsage }) => reportUsage({ seconds: Number.NaN }) }),
  ],
  ["answers a chat with text", "ChatReply", () => ({ run: () => "done" })],
  ["ignores its signal", "signal aborts", () => ({ run: () => new Promise(() => {}) })],
  [
    "answers when aborted",
    "signal aborts",
    (sound) => ({ run: (call) => sound.run(call).catch(() => "half") }),
  ],
])("a run provider that %s fails the case with “%s”", async (_, words, flaw) => {
  await expect(caseOf(runSubject(flaw), words).run()).rejects.toThrow();
});

it("skips no case of a job provider for want of a field", () => {
  expect(() => providerConformance({ ...jobSubject(), slow: undefined, countJobs: undefined })).toThrow(
    "also needs slow, countJobs",
  );
});
