import { AgentRegistry, agent, createRuntime, workflow } from "@replicate-agent/engine";
import { afterEach, expect, it, vi } from "vitest";
import { seeded } from "../support/random.js";

const CALLS = 1000;
const SEEDS = Number(process.env.ROUTER_SEEDS ?? 3);

/** The estimates put the agents in nearly the wrong order. From halfway, the best one fails nine calls in ten. */
const AGENTS = {
  best: { estimate: 0.03, cost: 0.01, failing: (call) => (call < CALLS / 2 ? 0.02 : 0.9) },
  second: { estimate: 0.04, cost: 0.015, failing: () => 0.05 },
  flaky: { estimate: 0.02, cost: 0.012, failing: () => 0.5 },
  deceptive: { estimate: 0.005, cost: 0.04, failing: () => 0.05 },
  dear: { estimate: 0.01, cost: 0.08, failing: () => 0.01 },
};
const NAMES = Object.keys(AGENTS);
const lowest = (score) => NAMES.reduce((a, b) => (score(AGENTS[b]) < score(AGENTS[a]) ? b : a));

/** Each call is charged whether or not it fails, costs up to 20% more or less than usual, and takes ten seconds. */
function market(seed) {
  const ledger = { call: 0, usd: 0, successes: 0 };
  const buy = (name) => {
    const random = seeded(`${seed} ${name} ${ledger.call}`);
    const usd = AGENTS[name].cost * (0.8 + 0.4 * random.next());
    const failed = random.next() < AGENTS[name].failing(ledger.call);
    Object.assign(ledger, {
      call: ledger.call + 1,
      usd: ledger.usd + usd,
      successes: ledger.successes + (failed ? 0 : 1),
    });
    return { usd, failed };
  };
  return { ledger, buy, perSuccess: () => ledger.usd / ledger.successes };
}

function byRule(seed, pick) {
  const { ledger, buy, perSuccess } = market(seed);
  while (ledger.call < CALLS) buy(pick(ledger.call));
  return perSuccess();
}

async function byRouter(seed) {
  const { ledger, buy, perSuccess } = market(seed);
  const run = ({ model, reportUsage }) => {
    const { usd, failed } = buy(model);
    reportUsage({ seconds: usd });
    vi.setSystemTime(Date.now() + 10_000);
    if (failed) throw new Error("down");
    return "ok";
  };
  const registry = new AgentRegistry();
  for (const name of NAMES)
    agent({
      name,
      provider: "market",
      tags: ["job"],
      estimatedCost: AGENTS[name].estimate,
      price: { perSecond: 1 },
      registry,
    });
  const runtime = createRuntime({ providers: [{ name: "market", run }], agents: registry });
  const routed = workflow([{ id: `route-${seed}`, route: { tags: ["job"], optimize: "cost" } }]);
  vi.useFakeTimers({ toFake: ["Date"], now: 0 });
  while (ledger.call < CALLS) await runtime.run(routed, "work");
  return perSuccess();
}

afterEach(() => vi.useRealTimers());

it("pays within 15% of an oracle for each success", { timeout: 60_000 + SEEDS * 5000 }, async () => {
  const ratios = { router: [], "round-robin": [], "cheapest by estimate": [] };
  for (let seed = 1; seed <= SEEDS; seed += 1) {
    const oracle = byRule(seed, (call) => lowest(({ cost, failing }) => cost / (1 - failing(call))));
    ratios.router.push((await byRouter(seed)) / oracle);
    ratios["round-robin"].push(byRule(seed, (call) => NAMES[call % NAMES.length]) / oracle);
    ratios["cheapest by estimate"].push(byRule(seed, () => lowest(({ estimate }) => estimate)) / oracle);
  }
  for (const [name, all] of Object.entries(ratios)) {
    console.log(
      `${name}: mean ${(all.reduce((a, b) => a + b) / SEEDS).toFixed(3)}, worst ${Math.max(...all).toFixed(3)} times the oracle`,
    );
  }
  expect(Math.max(...ratios.router)).toBeLessThan(1.15);
});
