import { expect, it } from "vitest";
import { falStandInWith } from "../fal/support.js";
import { FAL_PAINTER, pricedPainter } from "../prices/two-providers.js";
import { project } from "../service/support.js";
import { PAINTER } from "../support/world.js";
import { expectSound, expectTexts, MARKUP, open, useBrowser } from "./support.js";

useBrowser();

async function models({ env = {}, flags = [], address = "/models", ...pageOptions } = {}) {
  const fal = await falStandInWith({ models: [pricedPainter({ description: `Paints quickly. ${MARKUP}` })] });
  const server = await (await project()).studio(flags, { ...fal.env, ...env });
  return { server, page: await open(`${server.first.url}#${address}`, pageOptions) };
}

const names = (page) => page.locator(".model h2");

it("finds models on both providers, shows one, and goes back to the search", async () => {
  const { page, server } = await models();
  await page.getByText("Find a model").waitFor();
  await page.getByRole("searchbox", { name: "Search for a model" }).fill("painter");
  await expectTexts(names(page), [PAINTER, FAL_PAINTER]);
  await expectTexts(page.locator(".model .facts strong"), ["Unpriced", "$0.02 per image"]);
  await page.getByText(MARKUP).waitFor();
  await expectSound(page, "models");

  await page.getByRole("link", { name: FAL_PAINTER }).click();
  await expectTexts(names(page), [FAL_PAINTER]);
  await page.getByText("image_url · file · optional").waitFor();
  const { step } = await server.get(`/model?name=${FAL_PAINTER}`);
  await expectTexts(page.locator(".model pre"), [step]);
  await expectSound(page, "model");

  await page.goBack();
  await expectTexts(names(page), [PAINTER, FAL_PAINTER]);
  expect((await server.get("/models?search=painter&provider=fal")).models).toHaveLength(1);
});

it("says which provider it could not search, and when nothing fits", async () => {
  const { page } = await models({ env: { FAL_KEY: "" }, address: "/models?search=bagpipes" });
  await page.getByText("fal was not searched: FAL_KEY is not set").waitFor();
  await page.getByText("No model fits these words").waitFor();
});

it("says why a model cannot be shown", async () => {
  const { page } = await models({ address: "/models?name=fal:acme/none", mayBeRefused: true });
  await page.getByText('fal has no model "acme/none"').waitFor();
});

it("says that models cannot be looked up offline", async () => {
  const { page } = await models({ flags: ["--offline"] });
  await page.getByText("Models cannot be looked up offline").waitFor();
});
