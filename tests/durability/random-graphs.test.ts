import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import {
  AgentRegistry,
  AgentWorkflow,
  agent,
  createRuntime,
  memoryStore,
  ToolRegistry,
  tool,
  WorkflowBuilder,
} from "@replicate-agent/engine";
import { expect, it, onTestFinished, vi } from "vitest";
import { seeded } from "../support/random.js";

const GRAPHS = Number(process.env.RANDOM_GRAPHS ?? 40);
const digest = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 6);

/** A workflow of every kind of step. Each paid call's prompt says where it is, so no two are the same. */
function randomWorkflow(random) {
  let count = 0;
  const chance = (p) => random.next() < p;
  const some = (make, most = 3) => Array.from({ length: 1 + random.below(most) }, make);
  const call = (where) => ({ with: { prompt: `${count++} ${where} \${{ len(str(output)) }}` } });
  const step = (depth, where, lenient) => {
    const id = `s${count++}`;
    const inner = (more = "", collects = false) =>
      some(() => step(depth + 1, where + more, lenient || collects));
    const collects = chance(0.5);
    const group = {
      errorPolicy: collects ? "collect_errors" : "fail_fast",
      ...(chance(0.3) && { maxConcurrency: 1 }),
    };
    // Which siblings have started when one fails is a race, so groups that fail fast run one step at a time.
    const kinds = {
      agent: () => ({ agent: "steady", ...call(where) }),
      shaky: () => ({
        agent: "shaky",
        ...call(where),
        retries: random.below(2),
        retryDelay: 0,
        ...((!lenient || chance(0.3)) && chance(0.85) && { fallback: "steady" }),
      }),
      route: () => ({ route: { tags: ["routed"] }, ...call(where) }),
      handler: () => ({ agent: "orchestrator", ...call(where) }),
      tool: () => ({ tool: "count", ...call(where) }),
      value: () => ({ value: "[len(str(output))]" }),
      approval: () => ({ approval: "Go on?" }),
      ...(depth < 2 && {
        parallel: () => ({
          parallel: inner("", collects),
          ...group,
          ...(!collects && { maxConcurrency: 1 }),
          ...(chance(0.3) && { fallback: { value: "'none'" } }),
        }),
        foreach: () => ({
          foreach: `range(${random.below(4)})`,
          steps: inner(" i${{ index }}", collects),
          ...group,
        }),
        loop: () => ({
          loop: {
            steps: inner(" r${{ iteration }}"),
            until: "len(str(output)) % 3 == 0",
            ...(chance(0.5) && { best: "len(str(output))" }),
          },
        }),
        states: () => {
          // The count of visits makes each visit's prompts differ, and ends the step after three.
          const [there, back] = [`${id}there`, `${id}back`];
          const visits = `((steps.${there}.output or 0) + (steps.${back}.output or 0))`;
          const state = (counter) => [
            { id: counter, value: `(steps.${counter}.output or 0) + 1` },
            ...inner(` v\${{ ${visits} }}`),
          ];
          return {
            maxVisits: chance(0.9) ? 3 : 2,
            states: {
              there: {
                steps: state(there),
                next: [{ to: "back", condition: `${visits} < 3 and len(str(output)) % 3 > 0` }],
              },
              back: { steps: state(back), next: "there" },
            },
          };
        },
        ...(where === "" && { workflow: () => ({ workflow: sequence(`sub${count++}`, inner()) }) }),
      }),
    };
    const nestsAlike = (kind) =>
      (kind === "foreach" && where.includes("index")) || (kind === "loop" && where.includes("iteration"));
    const kind = random.pick(Object.keys(kinds).filter((name) => !nestsAlike(name)));
    return { id, ...kinds[kind](), ...(chance(0.2) && { condition: "len(str(output)) % 2" }) };
  };
  const sequence = (name, steps) =>
    steps.reduce((builder, each) => builder.then(each), new WorkflowBuilder(name)).build();
  const steps = some(() => step(0, "", false), 5);
  if (chance(0.6)) return sequence("random", steps);
  const dag = new AgentWorkflow({ name: "random" });
  for (const { id, ...node } of steps) dag.addAgent(id, node);
  steps.forEach((to, n) => {
    for (const from of steps.slice(0, n))
      if (chance(0.5))
        dag.addEdge({ from: from.id, to: to.id, ...(chance(0.3) && { condition: "len(str(output)) % 2" }) });
  });
  return dag;
}

/** A remote service, whose jobs outlive any process. What a job gives depends only on its input. */
function service() {
  const jobs = [];
  const resultOf = ({ id }) => {
    const { model, input } = jobs[id];
    const fails = model === "shaky" && digest(input) < "8";
    return fails
      ? { status: "failed", charged: false, error: { code: "down", message: "down", retryable: true } }
      : { status: "succeeded", output: digest(input).slice(0, 1 + (Number.parseInt(digest(input), 16) % 5)) };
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

/** Runs to the end, or, with `crashAt`, dies as that record is written and is then resumed by another runtime. */
async function play(workflow, crashAt = Infinity) {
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
  const records = [];
  const onApproval = () => ({ approved: true });
  const dead = () => records.length >= crashAt;
  const alive = async (action) => (dead() ? new Promise(() => {}) : action());
  const stop = new AbortController();
  const died = new Promise((resolve) => {
    const mortal = {
      ...store,
      claim: (job, call) => alive(() => store.claim(job, call)),
      async create(run) {
        const hold = await store.create(run);
        const append = (record) => {
          if (dead()) return;
          hold.append(record);
          if (records.push(record) === crashAt) hold.release().then(() => resolve({ id: run.id }));
        };
        return {
          ...hold,
          append,
          sync: () => alive(() => {}),
          release: (status) => alive(() => hold.release(status)),
        };
      },
    };
    createRuntime({ providers: [provider(alive)], agents, tools, store: mortal })
      .run(workflow, "in", { onApproval, detach: stop.signal })
      .then(resolve, (error) => resolve({ error }));
  });
  let result = await died;
  stop.abort();
  if (dead())
    result = await createRuntime({
      providers: [provider(async (action) => action())],
      agents,
      tools,
      store,
    }).resume(result.id, { workflow, onApproval });
  return {
    result,
    records,
    bought: jobs
      .map(({ model, input }) => `${model === "shaky" ? "shaky" : "steady"} ${input.prompt}`)
      .sort(),
  };
}

const comparable = ({ status, output, steps, skipped }) => ({
  status,
  value: output.value,
  steps: steps.map(({ id, status, value }) => ({ id, status, value })),
  skipped,
});

it("resumes from a crash at any record to the same result, and repeats no finished call", {
  timeout: 60_000 + GRAPHS * 10_000,
}, async () => {
  // Breakers are not carried over a crash, so here the clock runs fast enough for them never to matter.
  let now = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => ++now * 60_000);
  onTestFinished(() => clock.mockRestore());
  const seen = { crashes: 0, succeeded: 0, failed: 0, skips: 0 };
  for (let seed = 1; seed <= GRAPHS; seed += 1) {
    const workflow = randomWorkflow(seeded(seed));
    const whole = await play(workflow);
    expect(whole.result.id, `seed ${seed}: ${whole.result.error?.message}`).toBeDefined();
    seen[whole.result.status] += 1;
    seen.skips += whole.records.filter(({ skip }) => skip).length;
    for (let crashAt = 1; crashAt < whole.records.length; crashAt += 1) {
      const { result, records, bought } = await play(workflow, crashAt);
      const where = `seed ${seed}, record ${crashAt}`;
      const steady = (all) => all.filter((job) => job.startsWith("steady"));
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
