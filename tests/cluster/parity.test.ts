import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { cluster } from "./support/cluster.js";

const DEFINITIONS = `
  import { appendFileSync, existsSync, writeFileSync } from "node:fs";
  import { AgentWorkflow, agent, pipeline, registerWorkflow, tool } from "@replicate-agent/engine";

  const define = (name, work) => agent({ name, handler(input, context) {
    appendFileSync(process.env.LOG, JSON.stringify([context.run, context.step, process.pid]) + "\\n");
    return work(input, context);
  } });
  const refuse = () => { throw new Error("broken"); };
  define("echo", (input) => input);
  define("next", (n) => n + 1);
  define("broken", refuse);
  define("even", (n) => (n % 2 === 0 ? n : refuse()));
  define("second_time", (input, { run, step }) => {
    const mark = process.env.LOG + run + encodeURIComponent(step);
    if (existsSync(mark)) return input;
    writeFileSync(mark, "");
    refuse();
  });
  define("caller", async (n, { callAgent }) => [await callAgent("next", n), await callAgent("broken", n).catch(() => "caught")]);
  tool({ name: "demo.shout" }, (input) => JSON.stringify(input).toUpperCase());

  const flow = (name, ...steps) => pipeline({ name, steps });
  const items = (steps, options) => ({ foreach: "range(5)", steps, ...options });
  flow("chain", "next", { agent: "next", condition: "output > 100" }, { agent: "next", transform: (n) => 10 * n }, "caller", { tool: "demo.shout" });
  flow("nested", items([{ loop: { maxIterations: 3, until: (n) => n > 3, steps: ["next", { parallel: ["echo", "next"] }, { value: "min(output.values())" }] } }]));
  flow("best", { loop: { maxIterations: 4, best: "-abs(output - 3)", steps: [{ id: "a", agent: "next" }] } }, { value: "steps.a.output" });
  flow("collected", items(["even", "next"], { errorPolicy: "collect_errors" }), { parallel: ["broken", "echo"], errorPolicy: "collect_errors" });
  flow("failed", items(["even"]), "echo");
  flow("halted", { parallel: ["broken", "echo", "next"], maxConcurrency: 1 });
  flow("retried", items(["next", { parallel: [{ loop: { maxIterations: 2, steps: ["second_time"] } }], retries: 3, retryDelay: 0 }]));
  flow("inner", "next", items(["next"]));
  flow("fallen", items([{ agent: "even", fallback: { workflow: "inner" } }]), { parallel: ["broken"], fallback: "echo" });
  flow("waiting", items([{ approval: "Fine?", condition: "item > 2" }, "next"]));
  const desk = (maxVisits) => ({ maxVisits, states: {
    up: { steps: [{ id: "up", agent: "next" }], next: [{ to: "aside", condition: (n) => n % 3 === 0 }, { to: "up", condition: "output < 5" }] },
    aside: { steps: [{ parallel: ["echo", "next"] }, { value: "max(output.values())" }], next: "up" },
  } });
  flow("states", items([desk(9)]), { id: "after", value: "output" });
  flow("outvisited", desk(2));
  const dag = new AgentWorkflow({ name: "dag" });
  for (const id of ["a", "b", "c", "d"]) dag.addAgent(id, { agent: "next" });
  dag.addAgent("join", { value: "[output, steps.a.output, steps.d.status]" });
  for (const [from, to, condition] of [["a", "b"], ["a", "c", "output > 9"], ["c", "d"], ["b", "join"], ["d", "join"]])
    dag.addEdge({ from, to, condition });
  registerWorkflow(dag);
`;
const NAMES = [
  "chain",
  "nested",
  "best",
  "collected",
  "failed",
  "halted",
  "retried",
  "fallen",
  "waiting",
  "states",
  "outvisited",
  "dag",
];

it("gives the embedded runtime's results, events and calls on two worker processes", async () => {
  const log = join(tempDir(), "calls");
  const context = await cluster({ "replicate-agent.config.ts": DEFINITIONS }, { env: { LOG: log } });
  const workers = await context.twoWorkers();
  const calls = () =>
    readFileSync(log, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const account = ({ code, events }) => {
    const { id, run: _run, ...result } = events().at(-1);
    return {
      code,
      result,
      events: events()
        .map(({ type, step = "", message = "" }) => `${step} ${type} ${message}`)
        .sort(),
      calls: calls()
        .flatMap(([run, step]) => (run === id ? step : []))
        .sort(),
    };
  };
  for (const name of NAMES) {
    const args = context.runArgs(name, 1);
    const [here, there] = await Promise.all([cli([...args, "--json"], context), context.cli(...args)]);
    expect([0, 1, 3], here.stderr).toContain(here.code);
    expect(account(there), name).toEqual(account(here));
  }
  expect(calls().map(([, , pid]) => pid)).toEqual(expect.arrayContaining(workers.map(({ pid }) => pid)));
});
