import { imageModel, textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { gate, PAINTER, WRITER } from "../support/world.js";
import { define, type Open, RUN } from "./support.js";

const posters = (...prompts: string[]) =>
  define(prompts.flatMap((prompt) => [{ agent: WRITER, with: { prompt } }, { agent: PAINTER }]));

export function editCases(open: Open) {
  it("keeps a killed run's results and its job in flight when steps are inserted before them", async () => {
    const painter = gate();
    const paint = async ({ prompt }, { file, id }) => {
      if (prompt === "b!") await painter.opened;
      return file("out.png", id);
    };
    const { start, crash, polled, redefine, result, inputs } = await open({
      files: posters("a", "b"),
      models: [
        textModel(WRITER, { reply: ({ prompt }) => `${prompt}!` }),
        imageModel(PAINTER, { run: paint }),
      ],
    });
    const running = start(RUN);
    await polled(3);
    await crash(running);
    painter.open();
    await redefine(posters("new", "a", "b"));
    expect((await result(RUN)).code).toBe(0);
    expect(inputs().map(({ prompt }) => prompt)).toEqual(["a", "a!", "b", "b!", "new", "new!"]);
  });
}
