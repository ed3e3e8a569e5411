import { expect, it } from "vitest";
import { world } from "../support/world.js";

/** The step key and the request hash of each turn of a tool loop whose provider adds `more` to its tool turn. */
async function hashesWith(more) {
  const { open, agent, tool } = await world();
  const calls = [{ id: "a", name: "clock", arguments: "{}", ...more }];
  const provider = {
    name: "mine",
    describe: async (model) => ({ model, callsTools: true }),
    run: ({ chat }) => (chat.turns.length > 0 ? { text: "Noon.", calls: [] } : { text: "", calls, ...more }),
  };
  tool({ name: "clock", description: "Tells the time." }, () => "noon");
  agent({ name: "asker", provider: "mine", model: "tiny", tools: ["clock"] });
  const runtime = open({ providers: [provider] });
  const records = await runtime.store.records((await runtime.runAgent("asker", "When?")).id);
  return records.flatMap((record) =>
    record.type === "call.intended" ? [[record.key, record.sample.request]] : [],
  );
}

it("leaves a provider's own data out of the hashes of a tool loop's turns", async () => {
  const plain = await hashesWith({});
  expect(plain).toHaveLength(2);
  expect(await hashesWith({ providerData: { signature: "c2lnbmVk" } })).toEqual(plain);
});
