import { textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { CRITIC, PAINTER, WRITER } from "../support/world.js";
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

  it("keeps what a fallback has made when its step gets another id", async () => {
    const poster = (id: string) =>
      define([{ id, agent: CRITIC, with: { prompt: "a" }, fallback: WRITER }, { agent: PAINTER }]);
    const refusing = textModel(CRITIC, { run: () => Promise.reject(new Error("out of ink")) });
    const { standIn, redefine, result, bought } = await open({ files: poster("words"), models: [refusing] });
    standIn.inject({ route: "get", status: 403, when: () => bought() === 3 });
    expect([(await result(RUN)).status, bought()]).toEqual(["paused", 3]);

    await redefine(poster("copy"));
    expect([(await result(RUN)).status, bought()]).toEqual(["succeeded", 3]);
  });
}
