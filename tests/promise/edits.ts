import { textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { PAINTER, WRITER } from "../support/world.js";
import { define, type Open, RUN } from "./support.js";

const posters = (...prompts: string[]) =>
  define(prompts.flatMap((prompt) => [{ agent: WRITER, with: { prompt } }, { agent: PAINTER }]));

export function editCases(open: Open) {
  it("keeps a paused run's results and its job in flight when steps are inserted before them", async () => {
    const { standIn, redefine, result, inputs, bought } = await open({
      files: posters("a", "b"),
      models: [textModel(WRITER, { reply: ({ prompt }) => `${prompt}!` })],
    });
    standIn.inject({ route: "get", status: 403, when: () => bought() === 4 });
    expect([(await result(RUN)).status, bought()]).toEqual(["paused", 4]);

    await redefine(posters("new", "a", "b"));
    expect((await result(RUN)).status).toBe("succeeded");
    expect(inputs().map(({ prompt }) => prompt)).toEqual(["a", "a!", "b", "b!", "new", "new!"]);
  });
}
