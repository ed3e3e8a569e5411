import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { BATCH, define, type Open, RUN, rows } from "../promise/support.js";
import { modelWith, PAINTER, URI } from "../support/world.js";

const MODEL = "acme/model";
const SCORE = { type: "object", required: ["score"] };
const saying = (text: string) => [textModel(MODEL, { reply: () => text })];
const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export function replicateCases(open: Open) {
  describe("a reply from Replicate", () => {
    it("is read after its reasoning, which runs show has, also when the answer is cached", async () => {
      const reasoning = 'Perhaps\n```json\n{"score":0.2}\n```';
      const { result, run, json, bought } = await open({
        models: saying(`<think>${reasoning}</think>\n{"score":0.9,}`),
        files: define([{ agent: MODEL, output_schema: SCORE }]),
      });
      const [first, second] = [await result(RUN), await result([...RUN, "--cache"])];
      expect([first.output.value, second.output.value, bought()]).toEqual([
        { score: 0.9 },
        { score: 0.9 },
        1,
      ]);
      expect((await run(["runs", "show", first.id])).stdout).toContain(`Reasoning: ${reasoning}`);
      expect((await json(["runs", "show", second.id])).steps).toMatchObject([{ reasoning }]);
    });

    it("gives a picture model its answer alone", async () => {
      const { run, inputs } = await open({
        models: saying("<think>They want an animal.</think>A red fox."),
        files: define([{ agent: MODEL }, { agent: PAINTER }]),
      });
      await run(RUN);
      expect(inputs()[1]).toEqual({ prompt: "A red fox." });
    });

    it("fails if its JSON is cut off", async () => {
      const { result } = await open({
        models: saying('{"score":0.9,"why":"It is'),
        files: define([{ agent: MODEL, output_schema: SCORE }]),
      });
      expect((await result(RUN)).error.code).toBe("output_mismatch");
    });

    it("fails and is costed if it has no picture, and allow_empty then takes it for free", async () => {
      const step = { agent: MODEL, estimated_cost: 0.04 };
      const { result, redefine, bought } = await open({
        models: [modelWith(MODEL, { prompt: { type: "string" } }, () => null, { output: URI })],
        files: define([step]),
      });
      const failed = await result(RUN);
      expect([failed.error.code, failed.cost.usd]).toEqual(["empty_output", 0.04]);
      await redefine(define([{ ...step, allow_empty: true }]));
      expect([(await result(["runs", "resume", failed.id])).status, bought()]).toEqual(["succeeded", 1]);
    });

    it("is never bought as a prompt if it is empty", async () => {
      const { result, bought } = await open({
        models: saying(""),
        files: define([{ agent: MODEL }, { agent: PAINTER }]),
      });
      expect([(await result(RUN)).error.code, bought()]).toEqual(["empty_output", 1]);
    });

    it("fails only its own row if it is refused", async () => {
      const painter = imageModel(MODEL);
      const run = (input, context) => {
        if (input.prompt < "row 6") throw new Error("NSFW content detected. Try running it again.");
        return painter.run(input, context);
      };
      const { result, read } = await open({
        models: [{ ...painter, run }],
        files: { ...define([{ agent: MODEL }]), ...rows(8) },
      });
      const { told } = await result([...BATCH, "--concurrency", "1"]);
      const statuses = linesOf(read("out/results.jsonl")).map(({ status }) => status);
      expect(statuses).toEqual([...Array(6).fill("failed"), "succeeded", "succeeded"]);
      expect(told).not.toContain("times in a row");
    });

    it("marks its row at the token limit, in every pass and from the cache", async () => {
      const reply = ({ prompt }) => (prompt === "row 1" ? "Once upon a" : "Done");
      const { run, read, bought } = await open({
        models: [textModel(MODEL, { reply })],
        files: {
          ...define([{ id: "tell", agent: MODEL, with: { max_tokens: 3 }, cache: true }]),
          ...rows(3),
        },
      });
      for (const out of ["out", "out", "other"]) {
        const { stdout, stderr } = await run([...BATCH.slice(0, -1), out]);
        expect(stdout + stderr).toContain("line 3: the reply of tell reached its token limit");
        const marks = linesOf(read(`${out}/results.jsonl`)).map(({ truncated }) => truncated);
        expect(marks).toEqual([undefined, ["tell"], undefined]);
        const lastCells = read(`${out}/results.csv`)
          .trim()
          .split("\r\n")
          .map((line) => line.split(",").at(-1));
        expect(lastCells).toEqual(["truncated", "", "tell", ""]);
        expect(read(`${out}/report.html`).match(/"truncated":true/g)).toHaveLength(1);
      }
      expect(bought()).toBe(3);
    });
  });
}
