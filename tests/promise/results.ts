import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { imageModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { pen, treeOf } from "../support/pen.js";
import { gate } from "../support/world.js";
import { BATCH, define, type Open, runWith } from "./support.js";

const RUN = [...runWith({ topic: "tea" }), "--out", "out"];

const comparison = (model: string[], style: string[]) =>
  define([
    {
      id: "trial",
      matrix: { model, style },
      steps: [
        {
          id: "picture",
          agent: "${{ matrix.model }}",
          with: { prompt: "${{ topic }}, ${{ matrix.style }}" },
          estimated_cost: 0.5,
          save_as: "${{ matrix.model }} ${{ matrix.style }}",
        },
      ],
    },
    { id: "pick", approval: "Which one?", choose: "output", save_as: "winner" },
  ]);

const film = (scenes: string) =>
  define([
    {
      id: "scenes",
      foreach: scenes,
      steps: [
        {
          id: "picture",
          agent: "acme/pen",
          with: { prompt: "${{ item }}" },
          save_as: "${{ sku }}/Scene ${{ index + 1 }}",
        },
      ],
    },
  ]);

export function resultCases(open: Open) {
  describe("a matrix of two models and two styles", () => {
    const MODELS = ["acme/pen", "acme/brush"];
    const models = () => MODELS.map((name) => pen(name));

    it("makes four predictions, and a third style two more", async () => {
      const { result, redefine, bought, json, dir } = await open({
        files: comparison(MODELS, ["photo", "ink"]),
        models: models(),
      });
      const first = await result(RUN);
      expect([first.status, bought()]).toEqual(["paused", 4]);

      await redefine(comparison(MODELS, ["oil", "photo", "ink"]));
      const second = await result(RUN);
      expect([second.id, second.approvals[0].choices.length, bought()]).toEqual([first.id, 6, 6]);

      const { steps } = await json(["runs", "show", first.id]);
      const { cells } = steps.find(({ id }) => id === "trial");
      expect(cells.map(({ labels }) => labels)).toEqual(
        MODELS.flatMap((model) => ["oil", "photo", "ink"].map((style) => ({ model, style }))),
      );
      for (const cell of cells) {
        expect(cell).toMatchObject({ status: "succeeded", cost: { usd: 0.5 } });
        expect(cell.durationMs).toBeGreaterThan(0);
      }

      expect([(await result(["runs", "approve", first.id, "--pick", "4"])).code, bought()]).toEqual([0, 6]);
      const tree = treeOf(join(dir, "out"));
      expect(Object.keys(tree)).toHaveLength(7);
      expect(tree).toMatchObject({ "acme/pen ink.png": "tea, ink #1", "winner.png": "tea, oil #1" });
    });

    it("is carried on after it has succeeded only if it was edited", async () => {
      const trial = (style) =>
        define([
          { matrix: { style }, steps: [{ agent: "acme/painter", with: { prompt: "${{ matrix.style }}" } }] },
        ]);
      const { result, redefine, bought } = await open({
        files: trial(["a"]),
        models: [imageModel("acme/painter")],
      });
      const first = await result(RUN);
      await redefine(trial(["b", "a"]));
      const second = await result(RUN);
      expect([second.id, second.files.length, bought()]).toEqual([first.id, 2, 2]);
      expect(second.told).toMatch(/Carrying on run .* --new/);
      expect([(await result(RUN)).id === first.id, bought()]).toEqual([false, 4]);
    });

    it("is refused before any prediction if a model is misspelt", async () => {
      const { run, bought } = await open({
        files: comparison(["acme/pen", "acme/brsuh"], ["photo", "ink"]),
        models: models(),
      });
      const { code, stderr } = await run(RUN);
      expect([code, bought()]).toEqual([2, 0]);
      expect(stderr).toContain("acme/brsuh");
    });
  });

  describe("a redo whose command is killed", () => {
    it("buys no further take when the command is repeated, even if workers have finished it", async () => {
      const { opened, open: release } = gate();
      const plain = imageModel("acme/painter");
      const run = async (input, context) =>
        (context.index === 1 && (await opened)) || plain.run(input, context);
      const steps = [{ id: "picture", agent: "acme/painter", with: { prompt: "${{ topic }}" } }];
      const { result, start, polled, json, bought } = await open({
        files: define(steps),
        models: [{ ...plain, run }],
      });
      const { id } = await result(RUN);
      const redo = ["runs", "redo", id, "picture"];

      const { child, done } = start(redo);
      await polled(1);
      child.kill("SIGKILL");
      await done;
      release();
      await expect
        .poll(async () => (await json(["runs", "show", id])).status, { timeout: 60_000 })
        .not.toBe("running");
      expect([(await result(redo)).code, bought()]).toEqual([0, 2]);
      expect([(await result(redo)).code, bought()]).toEqual([0, 3]);
    });
  });

  describe("a built-in tool", () => {
    it("works on a model's file, and what it made is made again if it is lost", async () => {
      const steps = [
        { agent: "acme/painter", with: { prompt: "${{ topic }}" } },
        { tool: "image.resize", with: { width: 7 } },
      ];
      const { result, bought, dir } = await open({
        files: define(steps),
        models: [imageModel("acme/painter")],
      });
      const { id, output } = await result(RUN);
      for (const path of [output.value.path, join(dir, "out")]) rmSync(path, { recursive: true });
      const { files } = await result(["runs", "resume", id]);
      const widthOf = (png: string) => readFileSync(png).readUInt32BE(16);
      expect([files.map(widthOf), bought()]).toEqual([[7], 1]);
    });
  });

  describe("--out", () => {
    it("of a run has the current take under the plain name after a redo and a use", async () => {
      const { result, bought, dir } = await open({ files: film("['a', 'b']"), models: [pen()] });
      const { id } = await result([...runWith({ sku: "X" }), "--out", "out"]);
      await result(["runs", "redo", id, "scenes[1]/picture"]);
      expect(treeOf(join(dir, "out"))).toEqual({ "X/Scene 1.png": "a #1", "X/Scene 2.png": "b #2" });
      await result(["runs", "use", id, "scenes[1]/picture", "--take", "1"]);
      expect([treeOf(join(dir, "out")), bought()]).toEqual([
        { "X/Scene 1.png": "a #1", "X/Scene 2.png": "b #1" },
        3,
      ]);
    });

    it("of a batch holds only current takes after redos, a shifted list and a row that changes and then fails", async () => {
      const rows = (x: string, y: string) => `sku,story\nX,${x}\nY,${y}\n`;
      const { run, write, bought, dir } = await open({
        files: { ...film("story.split(' ')"), "rows.csv": rows("a b c", "d e") },
        models: [pen()],
      });
      const pass = (...flags: string[]) => run([...BATCH, "--key", "sku", ...flags]);
      const tree = () => treeOf(join(dir, "out/files"));

      await pass();
      for (const _ of [1, 2]) await pass("--redo", "scenes[1]/picture", "--only", "X");
      expect([tree()["X/Scene 2.png"], Object.keys(tree()).length, bought()]).toEqual(["b #3", 5, 7]);

      write("rows.csv", rows("b c", "fail"));
      expect([(await pass()).code, bought()]).toEqual([1, 8]);
      expect(tree()).toEqual({ "X/Scene 1.png": "b #3", "X/Scene 2.png": "c #1" });
    });

    it("gets a new save_as for free", async () => {
      const named = (save_as: string) =>
        define([{ agent: "acme/pen", with: { prompt: "${{ topic }}" }, save_as }]);
      const { result, redefine, bought, dir } = await open({ files: named("old/name"), models: [pen()] });
      const { id } = await result(RUN);
      await redefine(named("${{ topic }} time"));
      await result(["runs", "resume", id]);
      expect([treeOf(join(dir, "out")), bought()]).toEqual([{ "tea time.png": "tea #1" }, 1]);
    });
  });
}
