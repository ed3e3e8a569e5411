import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import {
  AgentRegistry,
  agent,
  createRuntime,
  listTakes,
  memoryStore,
  ToolRegistry,
  tool,
} from "@replicate-agent/engine";
import { beforeEach, expect, it, vi } from "vitest";
import { seeded } from "../support/random.js";
import { randomWorkflow } from "./random-workflow.js";

const GRAPHS = Number(process.env.RANDOM_GRAPHS ?? 40);
const digest = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 6);

const nameOf = ({ model, input }) => `${model === "shaky" ? "shaky" : "steady"} ${input.prompt}`;
const steady = (all) => all.filter((job) => job.startsWith("steady"));

/** A remote service, whose jobs outlive any process. What a job gives depends only on its input, and on how often that was sent before. */
function service() {
  const jobs = [];
  const resultOf = ({ id }) => {
    const { model, input } = jobs[id];
    const repeats = jobs.slice(0, id).filter((job) => nameOf(job) === nameOf(jobs[id])).length;
    const answer = digest(repeats > 0 ? [input, repeats] : input);
    const fails = model === "shaky" && digest(input) < "8";
    return fails
      ? { status: "failed", charged: false, error: { code: "down", message: "down", retryable: true } }
      : { status: "succeeded", output: answer.slice(0, 1 + (Number.parseInt(answer, 16) % 5)) };
  };
  const provider = (alive) => ({
    name: "replicate",
    describe: async (model) => ({ model }),
    start: (request) => alive(() => ({ id: `${jobs.push(request) - 1}` })),
    wait: (handle) => alive(() => resultOf(handle)),
    cancel: (handle) => alive(() => resultOf(handle)),
    async recover({ model }, { matches, claim }) {
      for (const [id, job] of jobs.entries())
        if (job.model === model && matches(job.input) && (await claim(`${id}`))) return { id: `${id}` };
    },
  });
  return { jobs, provider };
}

/** A store and a service, on which the workflow can be played again and again. */
function stage(workflow) {
  const { jobs, provider } = service();
  const [agents, tools] = [new AgentRegistry(), new ToolRegistry()];
  for (const name of ["steady", "shaky"]) agent({ name, registry: agents });
  for (const name of ["left", "right"]) agent({ name, tags: ["routed"], registry: agents });
  tool({ name: "count", registry: tools }, ({ prompt }) => prompt.length);
  const handler = async ({ prompt }, { callAgent, callTool }) => {
    const ask = (name, part) => callAgent(name, { prompt: `${prompt} ${part}` });
    return Promise.all([
      ask("shaky", "a").catch(() => ask("steady", "b")),
      ask("steady", "c").then((text) => callTool("count", { prompt: text })),
    ]);
  };
  agent({ name: "orchestrator", tools: ["count"], handler, registry: agents });

  const store = memoryStore({ filesDir: tmpdir() });

  /** Lets `act` go to its end, or, with `crashAt`, dies as that record is written and is then resumed by another runtime. */
  async function play(act, crashAt = Infinity) {
    const records = [];
    const before = jobs.length;
    let questions = 0;
    const onApproval = () => {
      questions += 1;
      return { approved: true };
    };
    const dead = () => records.length >= crashAt;
    const alive = async (action) => (dead() ? new Promise(() => {}) : action());
    const stop = new AbortController();
    const died = new Promise((resolve) => {
      const mortalHold = (id, hold) => ({
        ...hold,
        append(record) {
          if (dead()) return;
          hold.append(record);
          if (records.push(record) === crashAt) hold.release().then(() => resolve({ id }));
        },
        sync: () => alive(() => {}),
        release: (status) => alive(() => hold.release(status)),
      });
      const mortal = {
        ...store,
        claim: (job, call) => alive(() => store.claim(job, call)),
        create: async (run) => mortalHold(run.id, await store.create(run)),
        hold: async (id) => mortalHold(id, await store.hold(id)),
      };
      const runtime = createRuntime({ providers: [provider(alive)], agents, tools, store: mortal });
      act(runtime, { onApproval, detach: stop.signal }).then(resolve, (error) => resolve({ error }));
    });
    let result = await died;
    stop.abort();
    if (dead()) {
      const runtime = createRuntime({
        providers: [provider(async (action) => action())],
        agents,
        tools,
        store,
      });
      result = await runtime.resume(result.id, { workflow, onApproval });
    }
    return { result, records, questions, bought: jobs.slice(before).map(nameOf).sort() };
  }

  return {
    takes: (id) => listTakes(store, id),
    run: (crashAt?) => play((runtime, controls) => runtime.run(workflow, "in", controls), crashAt),
    /** Calls `resume`, `redo` or `use`. */
    ask: (method, id, options?, crashAt?) =>
      play((runtime, controls) => runtime[method](id, { workflow, ...options, ...controls }), crashAt),
  };
}

const comparable = ({ status, output, steps, skipped }) => ({
  status,
  value: output.value,
  steps: steps.map(({ id, status, value }) => ({ id, status, value })),
  skipped,
});

const SLOW = { timeout: 60_000 + GRAPHS * 10_000 };

// Breakers are not carried over a crash, so here the clock runs fast enough for them never to matter.
beforeEach(() => {
  let now = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => ++now * 60_000);
  return () => clock.mockRestore();
});

it("resumes from a crash at any record to the same result, and repeats no finished call", SLOW, async () => {
  const seen = { crashes: 0, succeeded: 0, failed: 0, skips: 0 };
  for (let seed = 1; seed <= GRAPHS; seed += 1) {
    const workflow = randomWorkflow(seeded(seed));
    const whole = await stage(workflow).run();
    expect(whole.result.id, `seed ${seed}: ${whole.result.error?.message}`).toBeDefined();
    seen[whole.result.status] += 1;
    seen.skips += whole.records.filter(({ skip }) => skip).length;
    for (let crashAt = 1; crashAt < whole.records.length; crashAt += 1) {
      const { result, records, bought } = await stage(workflow).run(crashAt);
      const where = `seed ${seed}, record ${crashAt}`;
      // A resume tries again a step whose failure stopped it, so only then may failed calls be repeated.
      const retriesFailure = records.some(({ type, tolerance }) => type === "step.failed" && !tolerance);
      expect(new Set(steady(bought)).size, where).toBe(steady(bought).length);
      if (whole.result.status === "succeeded") {
        expect(comparable(result), where).toEqual(comparable(whole.result));
        expect(retriesFailure ? steady(bought) : bought, where).toEqual(
          retriesFailure ? steady(whole.bought) : whole.bought,
        );
      } else if (workflow.shape === "sequence")
        expect(comparable(result), where).toEqual(comparable(whole.result));
      else expect(result.status, where).toBe("failed");
      seen.crashes += 1;
    }
  }
  console.log(seen);
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(0);
});

it("redoes any step and goes back for free, also after a crash", SLOW, async () => {
  const seen = { redos: 0, laterSteps: 0, changedResults: 0, crashes: 0 };
  for (let seed = 1; seed <= GRAPHS; seed += 1) {
    const random = seeded(seed);
    const workflow = randomWorkflow(random);
    const begin = async () => {
      const played = stage(workflow);
      const first = await played.run();
      return { ...played, first, id: first.result.id };
    };
    const { first, id, ask, takes } = await begin();
    const paid = (await takes(id)).filter(({ current, prompt }) => current && prompt);
    if (first.result.status !== "succeeded" || paid.length === 0) continue;

    const { step, prompt } = random.pick(paid);
    const where = `seed ${seed}, step ${step}`;
    const redone = await ask("redo", id, { step });
    const isOwn = (job) => job.includes(` ${prompt.split(" ")[0]} `);
    const again = steady(redone.bought).filter((job) => first.bought.includes(job));
    expect(redone.result.id, `${where}: ${redone.result.error?.message}`).toBe(id);
    expect(redone.bought.filter(isOwn), where).not.toEqual([]);
    expect(
      again.filter((job) => !isOwn(job)),
      where,
    ).toEqual([]);
    seen.redos += 1;
    seen.laterSteps += redone.bought.filter((job) => !isOwn(job)).length;
    seen.changedResults += Number(digest(comparable(redone.result)) !== digest(comparable(first.result)));

    const expectFree = ({ result, bought, questions }, expected, what) =>
      expect([comparable(result), steady(bought), questions], `${where}, ${what}`).toEqual([
        comparable(expected.result),
        [],
        0,
      ]);
    const back = await ask("use", id, { step, take: 1 });
    expectFree(back, first, "take 1");
    expectFree(await ask("resume", id), first, "resume on take 1");
    if (redone.result.status !== "succeeded") continue;
    expectFree(await ask("use", id, { step, take: 2 }), redone, "take 2");
    expectFree(await ask("resume", id), redone, "resume on take 2");

    for (let trial = 0; trial < 4; trial += 1) {
      const crashAt = 1 + random.below(redone.records.length - 1);
      const other = await begin();
      const { result, bought } = await other.ask("redo", other.id, { step }, crashAt);
      expect([comparable(result), steady(bought)], `${where}, record ${crashAt} of the redo`).toEqual([
        comparable(redone.result),
        steady(redone.bought),
      ]);
      const crashOfUse = 1 + random.below(back.records.length - 1);
      expectFree(
        await other.ask("use", other.id, { step, take: 1 }, crashOfUse),
        first,
        `record ${crashOfUse} of the use`,
      );
      seen.crashes += 2;
    }
  }
  console.log(seen);
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(0);
});
