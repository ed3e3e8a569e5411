import { imageModel } from "@replicate-agent/testing";
import { describe, expect, it, vi } from "vitest";
import { forever } from "../cli/support.js";
import { modelWith, PAINTER, URI, WRITER } from "../support/world.js";
import { BATCH, define, type Open, preload, RUN, rows, runWith } from "./support.js";

const PROMPT = { prompt: { type: "string" } };
const METERED = { id: "metered", model: "acme/metered", estimated_cost: 0.01, price: { per_second: 0.1 } };
const metered = () =>
  modelWith(METERED.model, PROMPT, (_, { metrics }) => {
    metrics({ predict_time: 3 });
    return "done";
  });

export function moneyCases(open: Open) {
  describe("a limit on calls", () => {
    it("lets 7 of 40 unpriced calls be made, over all resumes, until it is raised", async () => {
      const { result, run, bought } = await open({
        files: define([{ foreach: "input", steps: [{ agent: PAINTER }] }]),
      });
      const items = Array.from({ length: 40 }, (_, n) => `item ${n}`);
      const { id, code, cost, error } = await result([...runWith(items), "--max-calls", "7"]);
      expect([code, cost, error.code, bought()]).toEqual([3, { usd: 0, unpriced: 7 }, "over_budget", 7]);
      expect((await run(["runs", "resume", id])).stdout).toContain("Add a higher --max-calls,");
      expect(bought()).toBe(7);
      expect([(await result(["runs", "resume", id, "--max-calls", "40"])).code, bought()]).toEqual([0, 40]);
      expect([(await run(["runs", "redo", id, "painter"])).code, bought()]).toEqual([2, 40]);
    });

    it("finishes whole rows of a batch first, and holds on its next pass and for a row by itself", async () => {
      const { result, run, json, bought } = await open({
        files: { ...define([{ agent: WRITER }, { agent: PAINTER }]), ...rows(20) },
      });
      expect((await result([...BATCH, "--max-calls", "7"])).counts).toMatchObject({
        succeeded: 3,
        paused: 1,
        pending: 16,
      });
      await run(BATCH);
      const [row] = await json(["runs", "list", "--batch", "out", "--status", "paused"]);
      expect((await run(["runs", "resume", row.id])).code).toBe(3);
      expect(bought()).toBe(7);
      expect([(await result([...BATCH, "--max-calls", "40"])).code, bought()]).toEqual([0, 40]);
    });

    it("counts no call that failed for free, and holds together with a budget", async () => {
      const steps = [
        { foreach: "input", steps: [{ agent: PAINTER, estimated_cost: 0.1, retries: 1, retry_delay: 0 }] },
      ];
      const { result, standIn } = await open({ files: define(steps) });
      standIn.inject({ route: "create", status: 422 });
      const limited = (...flags) => result([...runWith([..."abcdef"]), "--new", ...flags]);
      expect((await limited("--max-calls", "3", "--budget", "9")).cost.usd).toBe(0.3);
      expect((await limited("--max-calls", "5", "--budget", "0.2")).cost.usd).toBe(0.2);
    });
  });

  it("reserves what a charged failure has cost, for the other rows of a batch too", async () => {
    const fails = (_, { metrics }) => {
      metrics({ predict_time: 3 });
      throw new Error("out of ink");
    };
    const { result, bought } = await open({
      files: { ...define([{ agent: "metered" }], { agents: [METERED] }), ...rows(4) },
      models: [modelWith(METERED.model, PROMPT, fails, { visibility: "private" })],
    });
    expect([(await result([...BATCH, "--budget", "0.5"])).cost.usd, bought()]).toEqual([0.3, 1]);
    expect([(await result(BATCH)).cost.usd, bought()]).toEqual([0.3, 1]);
  });

  describe("a budget, where a call that is estimated at $0.01 costs $0.30", () => {
    it("holds for 100 items, and on a resume", async () => {
      const { result, bought } = await open({
        files: define([{ foreach: "input", steps: [{ agent: "metered" }] }], { agents: [METERED] }),
        models: [metered()],
      });
      const { id, code, cost } = await result([
        ...runWith(Array.from({ length: 100 }, (_, n) => `item ${n}`)),
        "--budget",
        "1",
      ]);
      expect([code, cost.usd, bought()]).toEqual([3, 0.9, 3]);
      expect([
        (await result(["runs", "resume", id])).cost.usd,
        (await result(["runs", "resume", id, "--budget", "2"])).cost.usd,
      ]).toEqual([0.9, 1.8]);
    });

    it("holds for a batch's rows, and on its next pass", async () => {
      const { result } = await open({
        files: { ...define([{ agent: "metered" }], { agents: [METERED] }), ...rows(40) },
        models: [metered()],
      });
      const costWith = async (budget) => (await result([...BATCH, "--budget", budget])).cost.usd;
      expect([await costWith("1"), await costWith("1"), await costWith("2")]).toEqual([0.9, 0.9, 1.8]);
    });
  });

  describe("a budget", () => {
    it("holds for a model that gives more pictures than its input shows", async () => {
      const run = (_, { file }) => [1, 2, 3, 4].map((n) => file(`${n}.png`, `picture ${n}`));
      const { result } = await open({
        files: {
          ...define([{ agent: "four" }], {
            agents: [{ id: "four", model: "acme/four", price: { per_output: 0.1 } }],
          }),
          ...rows(10),
        },
        models: [modelWith("acme/four", PROMPT, run, { output: { type: "array", items: URI } })],
      });
      expect((await result([...BATCH, "--budget", "1"])).cost.usd).toBe(0.8);
    });

    it("learns from failures that are charged, and forgets a price that was corrected", async () => {
      const run = (_input, { metrics }) => {
        metrics({ predict_time: 3 });
        throw new Error("broken");
      };
      const priced = (per_second) =>
        define([{ agent: "metered", retries: 1, retry_delay: 0 }], {
          agents: [{ ...METERED, price: { per_second } }],
        });
      const { result, redefine } = await open({
        files: priced(0.1),
        models: [modelWith(METERED.model, PROMPT, run, { official: false, visibility: "private" })],
      });
      expect(await result([...RUN, "--budget", "0.35"])).toMatchObject({ code: 3, cost: { usd: 0.3 } });
      await redefine(priced(0.01));
      expect((await result([...RUN, "--budget", "0.35"])).cost.usd).toBe(0.33);
    });
  });

  describe("a cost", () => {
    it.each([
      ["as the provider reports it", { video_output_duration_seconds: 8 }, 5],
      ["as it was asked for", {}, 8],
    ])(
      "counts the length of a clip %s, and a price for running time is warned of",
      async (_, reported, duration) => {
        const run = (_input, { metrics, file }) => {
          metrics({ predict_time: 95, ...reported });
          return file("clip.mp4", "clip");
        };
        const model = modelWith("acme/clips", { ...PROMPT, duration: { type: "integer" } }, run, {
          output: URI,
        });
        const priced = (price) =>
          define([{ agent: "clips", with: { duration } }], {
            agents: [{ id: "clips", model: model.name, price }],
          });
        const { result, write } = await open({ files: priced({ per_output_second: 0.4 }), models: [model] });
        expect(await result(RUN)).toMatchObject({
          cost: { usd: 3.2 },
          told: expect.not.stringContaining("per_output_second"),
        });
        write("replicate-agent.yaml", priced({ per_second: 0.4 })["replicate-agent.yaml"]);
        expect((await result(RUN)).told).toContain("Did you mean per_output_second?");
      },
    );

    it.each([
      ["private", 0.9],
      ["public", 0],
    ])("of three failed runs of a %s model is $%s", async (visibility, usd) => {
      const run = (_input, { metrics }) => {
        metrics({ predict_time: 3 });
        throw new Error("broken");
      };
      const { result, bought } = await open({
        files: define([{ agent: "metered", retries: 2, retry_delay: 0 }], { agents: [METERED] }),
        models: [modelWith(METERED.model, PROMPT, run, { official: false, visibility })],
      });
      expect([(await result(RUN)).cost.usd, bought()]).toEqual([usd, 3]);
    });

    it("includes the calls in flight, while a batch runs and after it was killed", async () => {
      const { start, crash, json, bought } = await open({
        files: { ...define([{ agent: PAINTER, estimated_cost: 0.04 }]), ...rows(7) },
        models: [imageModel(PAINTER, { run: forever })],
      });
      const running = start(BATCH, {
        env: preload(
          "const set = setInterval; globalThis.setInterval = (f, ms) => set(f, ms === 10e3 ? 200 : ms);",
        ),
      });
      await vi.waitUntil(
        () => bought() === 7 && running.output.stdout.includes("$0.28 spent or reserved"),
        50_000,
      );
      await crash(running);
      expect((await json(["runs", "costs"])).total).toEqual({ usd: 0.28, unpriced: 0, inFlight: 7 });
      expect((await json(["runs", "list"]))[0].cost).toEqual({ usd: 0.04, unpriced: 0, inFlight: 1 });
    });
  });
}
