import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { WRITER } from "../support/world.js";
import {
  button,
  expectTexts,
  NO_INK,
  openFile,
  products,
  studio,
  until,
  useBrowser,
  widthOf,
} from "./support.js";

useBrowser();

const keys = (page) => page.locator(".card .key");
const LINES = ["sku,topic,shelf", "a,teapot,top", "b,steam,top", "c,kettle,Bay 42", "d,Teapot,low"];

describe.each(["the studio", "a report"])("a batch in %s", (where) => {
  async function sheetOf(workflow, lines) {
    const workflows = {
      label: [{ id: "label", agent: WRITER, with: { prompt: "${{ topic }}" }, estimated_cost: 0.042 }],
    };
    const { visit, cli, cwd, server } = await studio({ workflows, files: { "rows.csv": lines.join("\n") } });
    await cli("workflows", "batch", workflow, "--input", "rows.csv", "--key", "sku", "--out", "out");
    if (where === "a report") return openFile(join(cwd, "out/report.html"));
    return visit(`/batches/${(await server.get("/batches")).batches[0].id}`);
  }

  it("is headed by what is done, gives a failure's whole cause, and keeps its filters for Back", async () => {
    const page = await sheetOf("product", LINES);
    await page.getByRole("heading", { name: "3 of 4 done" }).waitFor();
    expect(await widthOf(page.locator(".card img").first())).toBe(where === "a report" ? 768 : 480);
    const cause = page.locator(".card.failed .face");
    expect(await cause.textContent()).toBe(`picture: ${NO_INK}`);
    expect(await cause.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0);

    await page.getByRole("link", { name: "Failed 1" }).click();
    await page.getByLabel("Step").selectOption("caption");
    await page.getByRole("heading", { name: "No row fits this filter" }).waitFor();
    await page.getByLabel("Step").selectOption("picture");
    await page.getByRole("searchbox").fill("SAFETY checker");
    await until(() => page.url().includes("search="));
    await page.locator("a.card").press("Enter");
    await page.getByRole("heading", { name: "product: b" }).waitFor();
    await page.goBack();
    await expectTexts(keys(page), ["b"]);
    expect(await page.getByRole("searchbox").inputValue()).toBe("SAFETY checker");

    await page.getByRole("link", { name: "Costs by step and model" }).click();
    await page.getByRole("row", { name: "caption 3 $0.03" }).waitFor();
    await page.getByRole("row", { name: "acme/painter 4 $0.12" }).waitFor();
  });

  it("searches the rows' inputs, and not their costs", async () => {
    const page = await sheetOf("label", LINES);
    await page.getByText("$0.042").first().waitFor();
    for (const [words, found] of [
      ["teapot", ["a", "d"]],
      ["42", ["c"]],
      ["top teapot", ["a"]],
    ]) {
      await page.getByRole("searchbox").fill(words);
      await expectTexts(keys(page), found);
    }
  });

  it("draws only the cards near the window, and Back returns to the same place", async () => {
    const page = await sheetOf("label", products(250));
    await keys(page).first().waitFor();
    await page.keyboard.press("End");
    await page.getByRole("link", { name: "p249" }).click();
    await page.getByRole("heading", { name: "label: p249" }).waitFor();
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await page.goBack();
    await page.getByRole("link", { name: "p249" }).waitFor();
    expect(await page.locator(".card").count()).toBeLessThan(50);
  });
});

it("retries the failed rows at the price that it has shown, and downloads the results", async () => {
  const { visit, batch, refused, prompts } = await studio();
  const page = await visit(`/batches/${await batch("product", LINES)}`);
  refused.clear();
  await button(page, "Retry 1 failed…").click();
  await page.getByText("Forecast: $0.05").waitFor();
  await button(page, "Retry").dblclick();
  await page.getByRole("heading", { name: "4 of 4 done" }).waitFor();
  expect(prompts().slice(7)).toEqual(["A studio photo of steam", "Caption steam"]);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download results" }).click(),
  ]);
  const files = unzipSync(readFileSync(await download.path()));
  expect(Object.keys(files)).toEqual(
    [..."abcd"].map((key) => `files/${key}/picture.png`).concat("results.csv"),
  );
  expect(strFromU8(files["results.csv"]).match(/succeeded/g)).toHaveLength(4);
});

it("says that a batch's budget has run out, and continues it with more", async () => {
  const { visit, batch, prompts } = await studio();
  const page = await visit(`/batches/${await batch("note", products(3), { budget: 0.01 })}`);
  await page
    .getByText(/budget is \$0\.01/)
    .first()
    .waitFor();
  await button(page, "Continue…").click();
  await page.getByLabel("budget").fill("1");
  await page.getByText("Forecast: $0.02").waitFor();
  await button(page, "Continue").click();
  await page.getByRole("heading", { name: "3 of 3 done" }).waitFor();
  expect(prompts()).toHaveLength(3);
});
