import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { failsOnce } from "../cli/support.js";
import { CRITIC, gate, PAINTER, WRITER } from "../support/world.js";
import {
  BATCH,
  clockMovedBy,
  define,
  filesUnder,
  type Open,
  preload,
  printed,
  RUN,
  rows,
  runWith,
} from "./support.js";

const THREE = define([{ agent: WRITER }, { agent: WRITER }, { agent: CRITIC }]);
const flaky = () => [textModel(CRITIC, { reply: failsOnce })];

export function commandCases(open: Open) {
  it("a batch on a model that takes over five minutes gets all its files", async () => {
    const { run, dir, bought } = await open({
      files: { ...define([{ agent: PAINTER }]), ...rows(40) },
      models: [imageModel(PAINTER, { durationMs: 3150 })],
      env: preload(
        `const set = setTimeout; globalThis.setTimeout = (f, ms, ...a) => set(f, ms === 120e3 || ms === 300e3 ? ms / 100 : ms, ...a);`,
      ),
    });
    const { code, stderr } = await run([...BATCH, "--concurrency", "40"]);
    expect([code, bought(), filesUnder(join(dir, "out/files")).length]).toEqual([0, 40, 40]);
    expect(stderr).toContain("is taking over two minutes");
  });

  describe("the same command", () => {
    it("pays only for the step that failed, and then starts a new run", async () => {
      const { result, bought } = await open({ files: THREE, models: flaky() });
      const first = await result(RUN);
      const second = await result(RUN);
      expect([first.code, second.code, second.id, bought()]).toEqual([1, 0, first.id, 4]);
      expect(second.told).toMatch(/Carrying on run .* --new/);
      expect([(await result(RUN)).id === first.id, bought()]).toEqual([false, 7]);
    });

    it("pays nothing again after a kill", async () => {
      const { opened, open: finish } = gate();
      const { start, crash, result, polled, bought } = await open({
        files: THREE,
        models: [textModel(CRITIC, { reply: () => opened.then(() => "late") })],
      });
      const running = start(RUN);
      await polled(2);
      await crash(running);
      finish();
      expect([(await result(RUN)).output.value, bought()]).toEqual(["late", 3]);
    });

    it("takes today's flags and today's key", async () => {
      const steps = [WRITER, CRITIC].map((agent) => ({
        agent,
        estimated_cost: 1,
        with: { prompt: "${{ topic }}" },
      }));
      const { result, bought } = await open({ files: define(steps) });
      const first = await result([...runWith({ topic: "tea", api_key: "the first key" }), "--budget", "1"]);
      const second = await result(runWith({ topic: "tea", api_key: "the second key" }));
      expect([first.code, second.code, second.id, bought()]).toEqual([3, 0, first.id, 2]);
    });

    it("starts a new run with --new, another input, another folder or after 12 hours", async () => {
      const { result, dir } = await open({
        files: define([{ agent: CRITIC }]),
        models: [textModel(CRITIC, { reply: () => Promise.reject(new Error("no")) })],
      });
      mkdirSync(join(dir, "other"));
      const results = [
        await result(RUN),
        await result([...RUN, "--new"]),
        await result(runWith("coffee")),
        await result([...RUN, "--workflows-file", "../replicate-agent.yaml"], { cwd: join(dir, "other") }),
        await result(RUN, { env: clockMovedBy(13 * 3_600_000) }),
      ];
      expect(results.map(({ code }) => code)).toEqual([1, 1, 1, 1, 1]);
      expect(new Set(results.map(({ id }) => id)).size).toBe(5);
    });

    it("asks again in a run that waits for a person, and leaves alone one that was rejected or has a live command", async () => {
      const { opened, open: finish } = gate();
      const { start, result, polled, standIn, bought } = await open({
        files: define([{ agent: CRITIC }, { approval: "Good?" }]),
        models: [textModel(CRITIC, { reply: () => opened.then(() => "late") })],
      });
      const first = start(RUN);
      await polled(0);
      const second = result(RUN);
      await standIn.waitFor(() => bought() === 2);
      finish();
      const [, waiting] = await Promise.all([first.done, second]);
      const third = await result(RUN);
      expect([third.id, third.approvals, bought()]).toEqual([waiting.id, waiting.approvals, 2]);
      await result(["runs", "reject", third.id]);
      await result(RUN);
      expect(bought()).toBe(3);
    });
  });

  it("a batch whose folder was deleted is rebuilt for free, unless it is new or has other rows", async () => {
    const { run, dir, bought, write } = await open({
      files: { ...define([{ agent: PAINTER }]), ...rows(3) },
    });
    const again = (...flags: string[]) => {
      rmSync(join(dir, "out"), { recursive: true, force: true });
      return run([...BATCH, ...flags]);
    };
    await again();
    const { code, stderr } = await again();
    expect([code, bought(), filesUnder(join(dir, "out/files")).length]).toEqual([0, 3, 3]);
    expect(stderr).toMatch(/rebuilt from the state folder.*--new/);
    expect(await run([...BATCH, "--new"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("holds a batch already"),
    });
    await again("--new");
    expect(bought()).toBe(6);
    write("rows.csv", "prompt\nsomething else");
    expect((await again()).stderr).not.toContain("rebuilt");
  });

  it("a printed answer that is run twice does not answer the next question", async () => {
    const { run, bought } = await open({
      files: define([{ approval: "First?" }, { approval: "Second?" }, { agent: PAINTER }]),
    });
    const approve = printed((await run(RUN)).stdout, /approve/);
    const { stdout } = await run(approve);
    const repeat = await run(approve);
    expect([repeat.code, bought()]).toEqual([2, 0]);
    expect(repeat.stderr).toContain("is already answered");
    expect(printed(repeat.stdout, /approve/)).toEqual(printed(stdout, /approve/));
    const reject = printed(stdout, /reject/);
    const rejected = await run(reject);
    expect((await run(reject)).stderr).toContain("was rejected");
    expect([(await run(printed(rejected.stdout, /approve/))).code, bought()]).toEqual([0, 1]);
  });
}
