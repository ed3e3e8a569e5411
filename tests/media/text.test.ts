import fc from "fast-check";
import { expect, it } from "vitest";
import { workshop } from "./support.js";

it.each([
  ["One two. Three four! Five?", 21, ["One two. Three four! ", "Five?"]],
  ["It costs 3.50 today. Buy it.", 24, ["It costs 3.50 today. ", "Buy it."]],
  ["春天来了。花开了。鸟叫了。", 10, ["春天来了。花开了。", "鸟叫了。"]],
  ["one long sentence with no end", 12, ["one long ", "sentence ", "with no end"]],
  ["One. Two.\n", 9, ["One. ", "Two.\n"]],
  ["Hello you.\n", 10, ["Hello ", "you.\n"]],
  ["😀😀😀", 5, ["😀😀", "😀"]],
  [" \n", 5, []],
])("cuts %j into parts of %i", async (text, max, parts) => {
  const { use } = await workshop();
  expect(await use("text.split", { text, max_chars: max })).toEqual(parts);
});

it("loses nothing of any text, and keeps to the limit", async () => {
  const { use } = await workshop();
  const unit = fc.constantFrom("word", "A", ". ", "? ", " ", "\n\n", "é", "e\u0301", "😀", "👩‍👩‍👧", "。");
  const texts = fc.string({ unit, maxLength: 80, size: "max" }).filter((text) => text.trim() !== "");
  const property = fc.asyncProperty(texts, fc.integer({ min: 2, max: 40 }), async (text, max) => {
    const parts = await use("text.split", { text, max_chars: max });
    expect(parts.join("")).toBe(text);
    expect(parts.filter((part) => part === "" || part.length > max || !part.isWellFormed())).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
