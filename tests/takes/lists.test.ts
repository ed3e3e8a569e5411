import { expect, it } from "vitest";
import { seeded } from "../support/random.js";
import { CLIP, definitions, hashes, PICTURE, studio } from "./support.js";

const filmOf = (scenes: string[]) =>
  definitions(
    `{ id: scenes, foreach: '${JSON.stringify(scenes)}', steps: [${PICTURE}, { approval: Good? }, ${CLIP}] }`,
  );

async function film(scenes: string[]) {
  const made = await studio(filmOf(scenes));
  let questions = 0;
  const onApproval = () => ({ approved: ++questions > 0 });
  const { id } = await made.runtime.run("demo", {}, { onApproval });
  const withList = async (list: string[]) => {
    await made.edit(filmOf(list));
    return made.open().resume(id, { onApproval });
  };
  return { ...made, id, onApproval, withList, questions: () => questions };
}

it("gives a scene that was replaced, and comes back elsewhere, its chosen take and its approval", async () => {
  const { runtime, id, onApproval, withList, bought, questions } = await film(["fox", "owl"]);
  const [fox] = hashes(await runtime.redo(id, { step: "scenes[0]/picture", note: "night", onApproval }));
  const [cat, owl] = hashes(await withList(["cat", "owl"]));
  bought();
  const asked = questions();

  expect(hashes(await withList(["cat", "owl", "fox"]))).toEqual([cat, owl, fox]);
  expect([bought(), questions()]).toEqual([[], asked]);
  const takes = await runtime.takes(id, "scenes/picture");
  const current = takes.find(({ current, prompt }) => current && prompt === "fox\nnight");
  await runtime.use(id, { step: current.step, take: 1 });
  expect([bought(), questions()]).toEqual([[], asked]);
});

it.each([1, 2, 3])("buys each scene once, however its list is edited (seed %i)", async (seed) => {
  const random = seeded(seed);
  const names = ["fox", "owl", "cat", "hen", "elk", "eel"];
  const { withList, inputs, questions } = await film(names.slice(0, 2));
  const clips = new Map<string, string>();
  for (let edit = 0; edit < 12; edit += 1) {
    const list = [...new Set(Array.from({ length: 1 + random.below(4) }, () => random.pick(names)))];
    for (const [at, clip] of hashes(await withList(list)).entries()) {
      expect(clips.get(list[at]) ?? clip, `${list[at]} in ${list}`).toBe(clip);
      clips.set(list[at], clip);
    }
  }
  const scenes = new Set([...clips.keys(), ...names.slice(0, 2)]).size;
  expect([inputs().length, questions()]).toEqual([2 * scenes, scenes]);
});
