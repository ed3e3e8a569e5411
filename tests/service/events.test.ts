import { workflow } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { gate, WRITER } from "../support/world.js";
import { all, brief, expectNumbered, kept, library } from "./support.js";

const TEA = { topic: "tea" };
const say = (id, prompt = id) => ({ id, agent: WRITER, with: { prompt } });

it("gives the same numbered events to a listener that is early, late or in another runtime", async () => {
  const { runtime, open, finish, slowJobs } = await library();
  const { id, result } = await runtime.start("essay", TEA);
  const early = all(runtime.events(id));
  await slowJobs();
  const [late, other, resumed] = [
    all(runtime.events(id)),
    all(open().events(id)),
    all(open().events(id, { after: 3 })),
  ];
  finish();
  await result;

  const events = kept(await early);
  const steps = ["draft", "think", "polish"].flatMap((step) => [
    `step.started ${step}`,
    `step.succeeded ${step}`,
  ]);
  expect(brief(events)).toEqual(["run.started", ...steps, "run.finished succeeded"]);
  expectNumbered(events);
  for (const others of [await late, await other, await all(runtime.events(id))])
    expect(kept(others)).toEqual(events);
  expect(kept(await resumed)).toEqual(events.slice(3));
  expect(await all(runtime.events(id, { after: events.length }))).toEqual([]);
});

it.each(
  Object.entries({
    "a skipped step": [say("a"), { ...say("b"), condition: "False" }],
    "only skipped steps": [{ ...say("b"), condition: "False" }],
    groups: [
      {
        id: "list",
        foreach: "[1, 2]",
        steps: [{ id: "pair", parallel: [say("a", "a ${{ item }}"), say("b", "b ${{ item }}")] }],
      },
    ],
    "a matrix": [
      { id: "trial", matrix: { style: ["ink", "oil"] }, steps: [say("a", "${{ matrix.style }}")] },
    ],
    "a loop": [{ id: "again", loop: { steps: [say("a")], max_iterations: 2, until: "True" } }],
    "a retry and a failure": [
      say("a"),
      { id: "bad", agent: "acme/broken", with: { prompt: "x" }, retries: 1, retry_delay: 0 },
    ],
    "a member that fails": [
      {
        id: "pair",
        error_policy: "collect_errors",
        parallel: [say("a"), { id: "bad", agent: "acme/broken", with: { prompt: "x" } }],
      },
    ],
    "a question": [say("a"), { id: "review", approval: "Good?" }, say("b")],
  }),
)("replays what onEvent was told, for %s", async (_, steps) => {
  const broken = textModel("acme/broken", { reply: () => Promise.reject(new Error("Out of memory")) });
  const { runtime, events, onEvent } = await library({ workflows: { demo: steps }, models: [broken] });
  const { id, result } = await runtime.start("demo", TEA, { onEvent });
  await result;
  expect((await all(runtime.events(id))).map(({ seq, at, ...event }) => event)).toEqual(kept(events));
});

it("numbers on over later passes, and repeats no step that they only replay", async () => {
  const { runtime } = await library();
  const { id } = await runtime.run("poster", TEA);
  const first = await all(runtime.events(id));
  // The run had no listener, so only its records tell what happened.
  expect(brief(first)).toEqual([
    "run.started",
    "step.started picture",
    "step.succeeded picture",
    "approval.requested review",
    "run.finished paused",
  ]);

  await runtime.approve(id);
  const later = await all(runtime.events(id, { after: first.length }));
  expectNumbered(later, first.length + 1);
  expect(brief(later)).toEqual([
    "run.started",
    "step.started review",
    "step.succeeded review",
    "step.started caption",
    "step.succeeded caption",
    "run.finished succeeded",
  ]);
  expect(await all(runtime.events(id))).toEqual([...first, ...later]);
});

it("streams a step's text between its start and its end, without using up numbers", async () => {
  const { opened, open } = gate();
  const words = "one two three four five six";
  const teller = textModel("acme/teller", { durationMs: 300, reply: () => opened.then(() => words) });
  const { runtime } = await library({
    workflows: { tale: [{ id: "tale", agent: "acme/teller", with: { prompt: "x" }, streaming: true }] },
    models: [teller],
  });
  const { id } = await runtime.start("tale", {});
  const events = [];
  for await (const event of runtime.events(id)) {
    events.push(event);
    open();
  }
  const chunks = events.slice(2, -2);
  expect(chunks.map(({ text }) => text).join("")).toBe(words);
  expect(new Set(chunks.map(({ type, seq }) => `${type} ${seq}`))).toEqual(new Set(["step.chunk 2"]));
  expectNumbered(events);
});

it("lets a run finish while a listener is stuck, and then gives that listener the rest", async () => {
  const { runtime, finish } = await library();
  const { id, result } = await runtime.start("essay", TEA);
  const events = runtime.events(id);
  const { value: first } = await events.next();
  finish();
  await result;
  const heard = [first, ...(await all(events))];
  expectNumbered(heard);
  expect(heard.at(-1)).toMatchObject({ type: "run.finished", status: "succeeded" });
});

it("ends on its signal and leaves the run alone", async () => {
  const { runtime, slowJobs, finish } = await library();
  const { id, result } = await runtime.start("essay", TEA);
  const stop = new AbortController();
  const listening = all(runtime.events(id, { signal: stop.signal }));
  await slowJobs();
  stop.abort();
  expect((await listening).map(({ type }) => type)).not.toContain("run.finished");
  finish();
  expect(await result).toMatchObject({ status: "succeeded" });
});

it("shows no secret, and refuses an unknown run or a bad number", async () => {
  const { runtime, agent } = await library();
  const secret = "sk-live-0123456789abcdef";
  const flow = workflow([
    agent({
      name: "login",
      handler: ({ api_key }) => ({ echo: api_key, access_token: "tok-0123456789abcdef" }),
    }),
  ]);
  const { id, result } = await runtime.start(flow, { api_key: secret });
  await result;
  const shown = JSON.stringify(await all(runtime.events(id)));
  expect(shown).toContain("access_token");
  expect(shown).not.toMatch(/sk-live|tok-0123/);

  await expect(all(runtime.events("nope"))).rejects.toMatchObject({ code: "unknown_run" });
  expect(() => runtime.events(id, { after: -1 })).toThrow("after");
});
