import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { CRITIC, gate, PAINTER, WRITER } from "../support/world.js";
import { define, type Open, RUN } from "./support.js";

const handling = (body: string) =>
  define([{ agent: "director" }], {
    code: `agent({ name: "director", handler: async (input, context) => { ${body} } });`,
  });

/** A painter that finishes once the gate is opened. */
const slowPainter = ({ opened }) =>
  imageModel(PAINTER, { run: (_, { file, id }) => opened.then(() => file("out.png", id)) });

export function handlerCases(open: Open) {
  describe("a handler that is killed and resumed", () => {
    it("has the same winner of a race", async () => {
      const [loser, painter] = [gate(), gate()];
      const { standIn, start, crash, polled, result, inputs } = await open({
        files: handling(`
          const slow = context.callAgent("${WRITER}", input);
          const winner = await Promise.any([slow, context.callAgent("${CRITIC}", input)]);
          const picture = context.callAgent("${PAINTER}", winner);
          await slow;
          await context.callAgent("${PAINTER}", "both answers are journalled");
          return picture;`),
        models: [
          textModel(WRITER, { reply: () => loser.opened.then(() => "slow") }),
          textModel(CRITIC, { reply: () => "quick" }),
          slowPainter(painter),
        ],
      });
      const running = start(RUN);
      await polled(2);
      loser.open();
      await polled(3);
      await crash(running);
      painter.open();
      expect([(await result(RUN)).code, standIn.predictions.length, inputs()[2]]).toEqual([
        0,
        4,
        { prompt: "quick" },
      ]);
    });

    it("gets the value that it recorded", async () => {
      const painter = gate();
      const { start, crash, polled, result, bought } = await open({
        files: handling(
          `return context.callAgent("${PAINTER}", "seed " + (await context.record("seed", Math.random)));`,
        ),
        models: [slowPainter(painter)],
      });
      const running = start(RUN);
      await polled(0);
      await crash(running);
      painter.open();
      expect([(await result(RUN)).code, bought()]).toEqual([0, 1]);
    });

    it("is told on if it takes another path, and the call that it left is collected", async () => {
      const painter = gate();
      const { standIn, start, crash, polled, result, json } = await open({
        files: handling(`
          if (process.env.SECOND_TIME) return context.callAgent("${CRITIC}", input);
          return context.callAgent("${PAINTER}", await context.callAgent("${WRITER}", input));`),
        models: [slowPainter(painter)],
      });
      const running = start(RUN);
      await polled(1);
      await crash(running, { SECOND_TIME: "1" });
      const resumed = result(RUN, { env: { SECOND_TIME: "1" } });
      await expect.poll(() => standIn.predictions[2]?.status, { timeout: 50_000 }).toBe("succeeded");
      const polls = () =>
        standIn.requests.filter(({ path }) => path.endsWith(standIn.predictions[1].id)).length;
      const before = polls();
      await standIn.waitFor(() => polls() > before);
      painter.open();
      const { id, code, told } = await resumed;
      expect([code, told]).toEqual([0, expect.stringContaining("took another path")]);
      const calls = (await json(["runs", "show", id])).steps.flatMap((step) => step.calls);
      expect(calls.find(({ model }) => model === PAINTER)).toMatchObject({
        status: "succeeded",
        value: { mediaType: "image/png" },
      });
    });
  });
}
