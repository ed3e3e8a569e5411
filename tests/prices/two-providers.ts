import { falImageModel } from "@replicate-agent/testing";
import { project } from "../cli/support.js";
import { falStandInWith, PAINTER } from "../fal/support.js";

export const FAL_PAINTER = `fal:${PAINTER}`;

/** fal's painter, at two cents a picture. */
export const pricedPainter = (overrides = {}) =>
  falImageModel(PAINTER, {
    price: { unitPrice: 0.02, unit: "images" },
    description: "Paints quickly",
    ...overrides,
  });

/** A project for the built CLI, with a stand-in for each of Replicate and fal. */
export async function twoProviders(definitions, { fal: falOptions = {}, files = {}, ...options } = {}) {
  const fal = await falStandInWith({ models: [pricedPainter()], ...falOptions });
  const yaml = typeof definitions === "string" ? definitions : JSON.stringify(definitions);
  const made = await project({ files: { "replicate-agent.yaml": yaml, ...files }, ...options });
  const run = (args, env = {}) => made.run(args, { env: { ...fal.env, FAL_LIST_DELAY: "0.5", ...env } });
  return {
    fal,
    replicate: made.standIn,
    dir: made.dir,
    run,
    json: async (args, env = {}) => JSON.parse((await run([...args, "--json"], env)).stdout),
    resultOf: async (args) => (await run([...args, "--json"])).events().at(-1),
  };
}
