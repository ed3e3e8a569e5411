import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../tests/support/chromium.js";
import { number, spread, table } from "../harness/markdown.js";
import { withStandIn } from "../harness/stand-in.js";
import { withStudio } from "../harness/studio.js";
import { median } from "../harness/timing.js";

const SIZES = [100, 10_000];
const ROUNDS = 9;
const DEFINITIONS = `
workflows:
  - name: picture
    steps:
      - { agent: acme/painter, input_map: { prompt: topic }, estimated_cost: 0.04 }
`;

export const title = "A batch's contact sheet in Chromium";

export async function report() {
  const browser = await launchChromium();
  try {
    return await withStandIn(
      ({ imageModel }) => [imageModel("acme/painter")],
      (standIn) =>
        withBatch(standIn, SIZES[0], (small) =>
          withBatch(standIn, SIZES[1], (large) => compare(browser, [small, large])),
        ),
    );
  } finally {
    await browser.close();
  }
}

/** Gives `use` the addresses of a finished batch, in the studio and in its report. */
function withBatch(standIn, size, use) {
  const rows = ["topic", ...Array.from({ length: size }, (_, n) => `teapot ${n}.`)].join("\n");
  return withStudio(
    standIn,
    { "replicate-agent.yaml": DEFINITIONS, "rows.csv": rows },
    [],
    async ({ url, dir, cli, send }) => {
      await cli("workflows", "batch", "picture", "--input", "rows.csv", "--out", "out");
      const [{ batch }] = (await (await send("/runs?limit=1")).json()).runs;
      return use({
        studio: `${url}#/batches/${batch}`,
        report: pathToFileURL(join(dir, "out/report.html")).href,
      });
    },
  );
}

async function compare(browser, batches) {
  const rows = [];
  const others = [];
  for (const where of ["studio", "report"]) {
    const times = batches.map(() => []);
    for (let round = 0; round < ROUNDS; round += 1)
      for (const [index, batch] of batches.entries())
        times[index].push(await inPage(browser, batch[where], ({ firstCardsMs }) => firstCardsMs));
    rows.push([
      `The ${where}`,
      ...times.map((each) => spread(each)),
      number(median(times[1]) / median(times[0]), 2),
    ]);
    others.push([`The ${where}`, ...(await inPage(browser, batches[1][where], scrollAndSearch))]);
  }
  return [
    `Milliseconds from opening the address in a new browser until the first five pictures are drawn, over ${ROUNDS} rounds.`,
    table(["First cards", ...SIZES.map((size) => `${number(size)} rows`), "Ratio"], rows),
    `With ${number(SIZES[1])} rows, in milliseconds. The page is scrolled by 60 pixels a frame for 600 frames, from its middle.`,
    table(["Then", "A frame: median", "95th percentile", "The first search", "The next"], others),
  ];
}

async function inPage(browser, url, measure) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  try {
    await page.goto(url, { waitUntil: "commit" });
    const drawn = await page.waitForFunction(
      () =>
        [...document.querySelectorAll(".card img")].filter(({ naturalWidth }) => naturalWidth > 0).length >=
          5 && performance.now(),
    );
    const firstCardsMs = await drawn.jsonValue();
    // The server's work for this page must not be counted as the next one's.
    await page.getByRole("heading", { name: "done" }).waitFor();
    return await measure({ page, firstCardsMs });
  } finally {
    await page.close();
  }
}

async function scrollAndSearch({ page }) {
  const frames = await page.evaluate(async () => {
    scrollTo(0, document.body.scrollHeight / 2);
    const times = [];
    while (times.length <= 600) {
      scrollBy(0, 60);
      times.push(await new Promise(requestAnimationFrame));
    }
    scrollTo(0, 0);
    return times
      .slice(1)
      .map((time, index) => time - times[index])
      .sort((a, b) => a - b);
  });

  const searches = [];
  for (const row of [9998, 9999]) {
    const startedAt = performance.now();
    await page.getByRole("searchbox").fill(`${row}.`);
    await page.getByText(`teapot ${row}.`).waitFor({ timeout: 120_000 });
    searches.push(performance.now() - startedAt);
    assert.equal(await page.locator(".card").count(), 1);
  }
  return [median(frames), frames[Math.floor(frames.length * 0.95)], ...searches].map((figure) =>
    number(figure),
  );
}
