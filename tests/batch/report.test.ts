import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { textModel } from "@replicate-agent/testing";
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { PIPELINE, RUN } from "../cli/support.js";
import { CHROMIUM, launchChromium } from "../support/chromium.js";
import { modelWith, URI } from "../support/world.js";
import { batchProject, csv, KEYED, products } from "./support.js";

const MARKUP = `</script></template><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.document.title='ran'"/>`;

const maker = (name: string, file: string, content) =>
  modelWith(
    name,
    { prompt: { type: "string" }, api_key: { type: "string" } },
    (_, context) => context.file(file, content),
    { output: URI },
  );

/** A second of silence. */
function wav() {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....", "latin1");
  const fields = { 4: 8036, 16: 16, 20: 0x10001, 24: 8000, 28: 8000, 32: 0x80001, 40: 8000 };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  return Buffer.concat([header, Buffer.alloc(8000, 128)]);
}

let browser: Awaited<ReturnType<typeof launchChromium>>;
afterAll(() => browser?.close());
beforeEach(async ({ skip }) => {
  skip(!CHROMIUM && !process.env.CI, "Chromium is not on PATH, and CHROMIUM is not set");
  browser ??= await launchChromium();
});

/** Opens a page from the disk. The test fails if it asks for anything else, or logs an error. */
async function open(path: string, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const faults = [];
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || faults.push(request.url()));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(path).href);
  return page;
}

const widthOf = (image) => image.evaluate((element) => element.decode().then(() => element.naturalWidth));

describe("a batch's report", () => {
  it("is filtered to the failures, opened and paged with the keyboard", async () => {
    const reply = ({ prompt }) => {
      if (prompt === "topic 125.") throw new Error("out of ink");
      return prompt;
    };
    const { pass, dir } = await batchProject(products(130), {
      models: [textModel("acme/critic", { reply })],
    });
    await pass();
    const page = await open(join(dir, "out/report.html"));
    const keys = () => page.locator("#sheet li:visible button").allTextContents();
    expect(await keys()).toHaveLength(120);
    expect(await widthOf(page.locator("#sheet img").first())).toBeGreaterThan(0);
    expect(await page.locator(".node.failed").textContent()).toContain("1 failed, 129 done");
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    expect(await page.locator(":focus").textContent()).toBe("p120");

    await page.getByRole("radio", { name: "all" }).focus();
    for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    expect(await keys()).toEqual(["p125"]);
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    const failed = page.locator("dialog .step", { hasText: "out of ink" });
    expect(await failed.textContent()).toMatch(/critic.*1 attempt.*topic 125\./s);
    await page.keyboard.press("Escape");
    expect(await page.locator(":focus").textContent()).toBe("p125");
  });

  it("shows markup as text, an SVG only as an image, and no secret", async () => {
    const yaml = PIPELINE.replace(
      "agent: painter",
      "agent: painter, input_map: { prompt: output, api_key: code }",
    );
    const cell = `"${MARKUP.replaceAll('"', '""')}"`;
    const { pass, dir } = await batchProject([], {
      models: [maker("acme/painter", "drawing.svg", SVG)],
      files: { "replicate-agent.yaml": yaml, "rows.csv": csv("sku,topic,code", `${cell},${cell},hunter2`) },
    });
    expect((await pass(KEYED)).code).toBe(0);
    const page = await open(join(dir, "out/report.html"));
    expect(await widthOf(page.locator("#sheet img"))).toBe(9);
    await page.getByRole("button", { name: MARKUP }).click();
    expect(await page.locator("dialog .step .text").first().textContent()).toBe(MARKUP);
    expect(await page.locator("a, iframe, object, embed, [onerror]").count()).toBe(0);
    expect(await page.title()).toBe("poster · batch");
    expect(await page.content()).not.toMatch(/hunter2|\[secret:/);
  });
});

describe("a run's report", () => {
  it("numbers what there is to pick from", async () => {
    const yaml = `${PIPELINE}      - { approval: Which one?, choose: "[output, output]" }`;
    const { json, run } = await batchProject([], { files: { "replicate-agent.yaml": yaml } });
    await run(RUN);
    const [{ id }] = await json(["runs", "list"]);
    const page = await open((await json(["runs", "report", id, "--out", "pages"])).report);
    expect(await page.locator("code").textContent()).toMatch(
      new RegExp(`^replicate-agent runs approve ${id} --question \\w+ --pick N$`),
    );
    expect(await widthOf(page.getByAltText("Choice 2"))).toBeGreaterThan(0);
  });

  it("needs neither definitions nor the state folder, plays sound, and follows the colour scheme", async () => {
    const yaml = PIPELINE.replace(
      "- { agent: painter }",
      '- { id: takes, foreach: "[output, output]", steps: [{ agent: painter }] }\n      - { agent: acme/film, with: { prompt: "${{ topic }}" } }',
    );
    const { json, run, dir } = await batchProject([], {
      models: [maker("acme/painter", "take.wav", wav()), maker("acme/film", "film.mp4", "frames")],
      files: { "replicate-agent.yaml": yaml },
    });
    await run(RUN);
    const [{ id }] = await json(["runs", "list"]);
    rmSync(join(dir, "replicate-agent.yaml"));
    const { report } = await json(["runs", "report", id]);
    rmSync(join(dir, ".replicate-agent"), { recursive: true });

    const page = await open(report);
    expect(await page.locator(".node.succeeded .name").allTextContents()).toEqual([
      "writer",
      "critic",
      "takes",
      "film",
      "painter",
    ]);
    expect(await page.locator(".timeline .lane").count()).toBe(6);
    expect(await page.locator(".step", { hasText: "takes[1]/painter" }).textContent()).toContain(
      "1 attempt · $0.04",
    );
    expect(await page.locator("video[controls]").count()).toBe(2);
    const played = page
      .locator("audio")
      .first()
      .evaluate((audio) => audio.play().then(() => audio.duration));
    expect(await played).toBe(1);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
  });
});
