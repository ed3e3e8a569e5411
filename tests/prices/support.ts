import { replicate } from "@replicate-agent/providers";
import { library } from "../service/support.js";
import { URI } from "../support/world.js";

/**
 * A provider named `shop`, whose models quote these prices and report this usage. A picture comes with its details, as
 * `{ images, seed, prompt }`.
 */
export function shop(models) {
  const calls = [];
  const inFlight = { now: 0, most: 0 };
  const inputSchema = {
    type: "object",
    properties: { prompt: { type: "string" }, count: { type: "integer" } },
    required: ["prompt"],
  };
  const outputSchema = {
    type: "object",
    properties: {
      images: { type: "array", items: URI },
      seed: { type: "integer" },
      prompt: { type: "string" },
    },
  };
  const provider = {
    name: "shop",
    mainKeys: ["images"],
    describe: async (model) => ({
      model,
      inputSchema,
      outputSchema,
      outputType: "image",
      page: `https://shop.example/${model}`,
      quote: models[model]?.quote,
    }),
    async run({ model, input, reportUsage, saveFile }) {
      calls.push(model);
      inFlight.most = Math.max(inFlight.most, ++inFlight.now);
      const picture = await saveFile(Buffer.from(`picture ${calls.length}`), { name: "a.png" });
      inFlight.now -= 1;
      reportUsage(models[model]?.usage ?? {});
      return { images: [picture], seed: 7, prompt: input.prompt };
    },
  };
  return { provider, calls, inFlight };
}

/** A runtime on this YAML, with the Replicate stand-in and a `shop` of these models. */
export async function priced(yaml, models = {}, options = {}) {
  const made = await library({ files: { "replicate-agent.yaml": yaml } });
  const { provider, ...watched } = shop(models);
  const providers = [provider, replicate({ baseUrl: made.standIn.url, token: made.standIn.token })];
  return { ...made, ...watched, runtime: made.open({ providers, ...options }) };
}
