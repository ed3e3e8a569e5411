import assert from "node:assert/strict";
import type { JournalRecord, RunStore } from "@replicate-agent/engine";
import type { ConformanceCase } from "./case.js";

const newRun = (id: string) => ({ id, workflow: "demo", offline: false });

const succeeded = (step: string, value: string): JournalRecord => ({
  type: "step.succeeded",
  step,
  key: "k",
  value,
  ms: 1,
  at: 1,
});

const ended = (model: string, cost: number | null): JournalRecord => ({
  type: "call.ended",
  call: `${model} ${cost}`,
  model,
  cost,
  status: "succeeded",
  value: null,
  at: 1,
});

const CASES: Record<string, (store: RunStore) => Promise<void>> = {
  async "gives each run's records back whole and in order"(store) {
    const [a, b] = [await store.create(newRun("a")), await store.create(newRun("b"))];
    const records = Array.from({ length: 300 }, (_, n) => succeeded(`s${n}`, `'"\u0000\ud800 é 😀 ${n}`));
    for (const record of records) {
      a.append(record);
      b.append(succeeded("other", ""));
    }
    assert.deepEqual(await store.records("a"), records);
    await a.sync();
    await Promise.all([a.release("succeeded"), b.release("failed")]);
    assert.deepEqual(await store.records("a"), records);
    assert.deepEqual(await store.records("missing"), []);
  },

  async "keeps the batch that a run belongs to"(store) {
    await store.create({ ...newRun("row"), batch: "b" });
    await store.create(newRun("alone"));
    assert.equal((await store.get("row"))?.batch, "b");
    assert.deepEqual(
      (await store.list()).map(({ batch }) => batch),
      [undefined, "b"],
    );
  },

  async "keeps a run's labels, and gives at least the runs that a query selects"(store) {
    await store.create({ ...newRun("a"), labels: { customer: "acme", plan: "pro" } });
    await store.create(newRun("b"));
    assert.deepEqual((await store.get("a"))?.labels, { customer: "acme", plan: "pro" });
    const found = await store.list({ labels: { plan: "pro" }, status: ["running"], batch: null, limit: 1 });
    assert.ok(found.some(({ id, labels }) => id === "a" && labels?.customer === "acme"));
  },

  async "creates an id only once"(store) {
    const attempts = await Promise.allSettled([store.create(newRun("a")), store.create(newRun("a"))]);
    const holds = attempts.flatMap((attempt) => (attempt.status === "fulfilled" ? [attempt.value] : []));
    assert.equal(holds.length, 1);
    holds[0]?.append(succeeded("s", "kept"));
    await holds[0]?.release("succeeded");
    await assert.rejects(store.create(newRun("a")), { code: "run_held" });
    assert.deepEqual(await store.records("a"), [succeeded("s", "kept")]);
  },

  async "gives each record once to a listener that asks for the later ones"(store) {
    const hold = await store.create(newRun("a"));
    let cursor = 0;
    for (const records of [[succeeded("s", "1"), succeeded("t", "2")], [], [succeeded("u", "3")]]) {
      for (const record of records) hold.append(record);
      const later = (await store.recordsAfter?.("a", cursor)) ?? { records, cursor };
      assert.deepEqual(later.records, records);
      cursor = later.cursor;
    }
  },

  async "lists runs newest first, with their status"(store) {
    await (await store.create(newRun("a"))).release("paused");
    await store.create({ id: "b", workflow: "other", offline: true });
    const listed = (await store.list()).map(({ id, workflow, offline, status }) => [
      id,
      workflow,
      offline,
      status,
    ]);
    assert.deepEqual(listed, [
      ["b", "other", true, "running"],
      ["a", "demo", false, "paused"],
    ]);
    assert.equal((await store.get("a"))?.status, "paused");
    assert.equal(await store.get("missing"), undefined);
  },

  async "gives a run to one holder at a time"(store) {
    const first = await store.create(newRun("a"));
    await assert.rejects(store.hold("a"), { code: "run_held" });
    await first.release("failed");
    const tries = await Promise.allSettled([store.hold("a"), store.hold("a")]);
    assert.deepEqual(tries.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
    await assert.rejects(store.hold("missing"), { code: "unknown_run" });
  },

  async "leaves a run as it was when it is released without a status"(store) {
    await (await store.create(newRun("a"))).release("failed");
    const before = await store.get("a");
    await (await store.hold("a")).release();
    assert.deepEqual(await store.get("a"), before);
  },

  async "passes a request to cancel to the holder, and not to the next one"(store) {
    const hold = await store.create(newRun("a"));
    assert.equal(await hold.cancelRequested(), false);
    await store.requestCancel("a");
    assert.equal(await hold.cancelRequested(), true);
    await hold.release("canceled");
    assert.equal(await (await store.hold("a")).cancelRequested(), false);
  },

  async "gives a job to the first call that claims it"(store) {
    assert.equal(await store.claimant("job"), undefined);
    assert.deepEqual(await Promise.all([store.claim("job", "x"), store.claim("job", "y")]), [true, false]);
    assert.equal(await store.claim("job", "x"), true);
    assert.equal(await store.claimant("job"), "x");
  },

  async "gives a call no second job"(store) {
    await store.claim("first", "x");
    assert.deepEqual([await store.claim("second", "x"), await store.claimant("second")], [false, undefined]);
  },

  async "caches any JSON value, the latest winning"(store) {
    await store.create(newRun("a"));
    assert.equal(await store.cached("key"), undefined);
    await store.cache("key", "a", null);
    assert.equal(await store.cached("key"), null);
    await store.cache("key", "a", { list: [1.5, "two"] });
    assert.deepEqual(await store.cached("key"), { list: [1.5, "two"] });
  },

  async "keeps what the router learns, losing no update"(store) {
    assert.equal(await store.learnt("agent"), undefined);
    await Promise.all([1, 2, 3].map((n) => store.learn("agent", (sum = 0) => Number(sum) + n)));
    assert.equal(await store.learnt("agent"), 6);
  },

  async "adds up costs by run and model, counting unpriced calls apart"(store) {
    const hold = await store.create(newRun("a"));
    for (const record of [ended("m", 4_000_000_000), ended("m", 1), ended("m", null), ended("n", 0)])
      hold.append(record);
    assert.deepEqual(
      (await store.costs()).sort((x, y) => x.model.localeCompare(y.model)),
      [
        { run: "a", model: "m", calls: 3, nanos: 4_000_000_001, unpriced: 1 },
        { run: "a", model: "n", calls: 1, nanos: 0, unpriced: 0 },
      ],
    );
  },

  async "removes a run with its records, costs and cache entries, but not its claims"(store) {
    const [a, b] = [await store.create(newRun("a")), await store.create(newRun("b"))];
    a.append(ended("m", 1));
    b.append(ended("m", 2));
    await store.claim("job", "x");
    await store.cache("own", "a", 1);
    await store.cache("replaced", "a", 1);
    await store.cache("replaced", "b", 2);
    await assert.rejects(store.remove("a"), { code: "run_held" });
    await a.release("succeeded");
    await store.remove("a");
    assert.deepEqual(
      [await store.get("a"), await store.records("a"), await store.cached("own")],
      [undefined, [], undefined],
    );
    assert.deepEqual(
      (await store.costs()).map(({ run }) => run),
      ["b"],
    );
    assert.deepEqual([await store.cached("replaced"), await store.claimant("job")], [2, "x"]);
  },
};

/** The cases that every `RunStore` passes, for any test runner. `open` gives a new, empty store each time. */
export function runStoreConformance(open: () => RunStore | Promise<RunStore>): ConformanceCase[] {
  return Object.entries(CASES).map(([name, behaviour]) => ({
    name,
    async run() {
      const store = await open();
      try {
        await behaviour(store);
      } finally {
        await store.close();
      }
    },
  }));
}
