import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { imageModel } from "@replicate-agent/testing";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";
import { HAS_FFMPEG, makeClip, makeSound, tone } from "../media/support.js";
import { project, until } from "../service/support.js";
import { CHROMIUM, launchChromium } from "../support/chromium.js";
import { tempDir } from "../support/temp.js";
import { modelWith, PAINTER, URI, WRITER } from "../support/world.js";
import { teapot } from "./pictures.js";

export { until };

export const MARKUP = `</script></template><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;
export const NO_INK =
  "The model refused this picture, because its safety checker took the steam for smoke. Describe the scene in other words.";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
/** How the browser reports a reply that is a refusal, or no reply. */
const FAILED_REQUEST = /^Failed to load resource/;

const picture = (prompt, agent = PAINTER) => ({
  id: "picture",
  agent,
  with: { prompt },
  estimated_cost: 0.04,
});
const caption = {
  id: "caption",
  agent: WRITER,
  with: { prompt: "Caption ${{ topic }}" },
  estimated_cost: 0.01,
};

const WORKFLOWS = {
  product: [picture("A studio photo of ${{ topic }}"), caption],
  trial: [
    {
      id: "trial",
      matrix: { model: [PAINTER, "acme/sketcher"], light: ["morning", "dusk", "studio"] },
      steps: [picture("${{ topic }}, ${{ matrix.light }} light", "${{ matrix.model }}")],
    },
    { id: "pick", approval: "Which one?", choose: "output" },
  ],
  film: [
    {
      id: "scenes",
      foreach: "[1, 2, 3]",
      steps: [
        picture("Scene ${{ item }} of ${{ topic }}"),
        { id: "review", approval: "Is ${{ output }} good?", redo: "picture" },
      ],
    },
    { id: "voice", agent: "acme/voice", with: { prompt: "${{ topic }}" } },
    { id: "clip", agent: "acme/film", with: { prompt: "${{ topic }}" }, estimated_cost: 0.5 },
  ],
};

export function maker(name, file, content) {
  return modelWith(
    name,
    { prompt: { type: "string" } },
    async (_, context) => context.file(file, await content()),
    { output: URI },
  );
}

/** The built CLI's studio, on a stand-in whose models give real pictures, sound and video. */
export async function studio({ workflows = {}, models = [], ...options } = {}) {
  const media = tempDir();
  /** A prompt that has one of these words fails. */
  const refused = new Set(["steam"]);
  const run = async ({ prompt }, { id, file }) => {
    if ([...refused].some((word) => prompt.includes(word))) throw new Error(NO_INK);
    return file("output.png", await teapot(id));
  };
  const made = await project({
    ...options,
    workflows: { ...WORKFLOWS, ...workflows },
    models: [
      imageModel(PAINTER, { run }),
      imageModel("acme/sketcher", { run }),
      maker("acme/voice", "voice.wav", async () =>
        readFileSync(await makeSound(join(media, "voice.wav"), 1, tone(440))),
      ),
      maker("acme/film", "clip.mp4", async () =>
        readFileSync(await makeClip(join(media, "clip.mp4"), { colour: "teal", size: "640x360" })),
      ),
      ...models,
    ],
  });
  const server = await made.studio();
  /** Starts a batch of a sheet, and gives its id once it has stopped. */
  const batch = async (workflow, lines, more = {}) => {
    const { url } = await server.upload(lines.join("\n"), "rows.csv");
    const request = {
      workflow,
      name: "spring",
      files: [{ name: "rows.csv", url }],
      sheet: "rows.csv",
      key: "sku",
      ...more,
    };
    const { id } = await server.post("/batches", request);
    await until(async () => (await server.get(`/batches/${id}`)).status !== "running");
    return id;
  };
  return {
    ...made,
    server,
    refused,
    batch,
    /** Opens the studio, signed in, at an address such as `/runs`. */
    visit: (address = "/", pageOptions = {}) => open(`${server.first.url}#${address}`, pageOptions),
  };
}

export const products = (count, topicOf = (n) => `teapot ${n}`) => [
  "sku,topic",
  ...Array.from({ length: count }, (_, n) => `p${n},${topicOf(n)}`),
];

let browser: Awaited<ReturnType<typeof launchChromium>>;

/** In CI a missing browser fails the file's tests, and elsewhere it skips them. */
export function useBrowser() {
  afterAll(() => browser?.close());
  beforeEach(async ({ skip }) => {
    skip((!CHROMIUM || !HAS_FFMPEG) && !process.env.CI, "Chromium or ffmpeg is not on PATH");
    browser ??= await launchChromium();
  });
}

/**
 * Opens a page in a browser of its own. The test fails if the page asks another origin for anything, or logs an error.
 *
 * @param mayBeRefused Lets requests fail, which the browser logs whatever the page does about it.
 */
export async function open(url: string, { mayBeRefused = false, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(20_000);
  const faults = [];
  const isOwn = (other) => /^(data|blob):/.test(other) || new URL(other).origin === new URL(url).origin;
  page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
  page.on("console", (message) => {
    if (message.type() === "error" && !(mayBeRefused && FAILED_REQUEST.test(message.text())))
      faults.push(`${message.text()} ${message.location().url}`);
  });
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const openFile = (path: string, options = {}) =>
  open(pathToFileURL(path).href, { offline: true, ...options });

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const section = (page, name) => page.getByRole("region", { name, exact: true });

export const widthOf = (image) =>
  image.evaluate((element) => element.decode().then(() => element.naturalWidth));

/** Waits until these elements have these texts. */
export const expectTexts = (locator, texts) =>
  expect.poll(() => locator.allTextContents(), { timeout: 20_000 }).toEqual(texts);

/**
 * Looks at the page in light and dark, at the widths of a phone and of a laptop. Each must fit its width, and have no
 * serious finding from axe. With `SCREENSHOTS` set to a folder, a picture of each is saved there.
 */
export async function expectSound(page, name: string) {
  await page.evaluate(`window.axe || (() => { ${AXE} })(), undefined`);
  for (const [width, height] of [
    [390, 844],
    [1280, 800],
  ]) {
    await page.setViewportSize({ width, height });
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      const { violations } = await page.evaluate(() =>
        axe.run({ resultTypes: ["violations"], preload: false }),
      );
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const place = `${name}-${width}-${colorScheme}`;
      if (process.env.SCREENSHOTS) {
        const fullPage = (await page.locator("dialog, .sheet").count()) === 0;
        if (fullPage) await page.evaluate(() => scrollTo(0, 0));
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${place}.png`), fullPage });
      }
      expect
        .soft(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
          place,
        )
        .toEqual([]);
      expect
        .soft(await page.evaluate(() => document.documentElement.scrollWidth), place)
        .toBeLessThanOrEqual(width);
    }
  }
}
