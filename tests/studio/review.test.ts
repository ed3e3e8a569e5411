import { expect, it } from "vitest";
import { button, expectTexts, open, products, studio, until, useBrowser, widthOf } from "./support.js";

useBrowser();

/** The pause after which a key answers again. */
const PAUSE_MS = 900;

const cards = (page) => page.getByRole("article");
const waiting = async (server) => (await server.get("/approvals")).approvals;
/** Waits until each card can be answered, which it can a moment after its own picture has loaded. */
async function allArmed(page, count) {
  for (let n = count - 1; n >= 0; n -= 1) await button(cards(page).nth(n), "Approve").click({ trial: true });
}
/** Keeps a page from hearing of anything more, as if it had been left open. */
const freeze = (page) => page.route("**/api/approvals*", () => {});

it("shows each thing beside its prompt and input, and is worked by the keyboard alone", async () => {
  const { visit, server, prompts } = await studio();
  const runs = [];
  for (const [workflow, topic] of [
    ["trial", "c"],
    ["poster", "b"],
    ["poster", "a"],
  ])
    runs.unshift(await server.run(workflow, { topic }));
  const page = await visit("/review");
  const [first, second, third] = [0, 1, 2].map((index) => cards(page).nth(index));
  await button(first, "Approve").click({ trial: true });
  expect(await widthOf(first.locator("img"))).toBe(768);
  expect(await first.locator("blockquote, dd").allTextContents()).toEqual(["a", "a"]);

  await page.keyboard.press("r");
  await page.keyboard.type("a jar, not a pot");
  await page.keyboard.press("Enter");
  await first.getByText("take 2").waitFor();
  expect(prompts().at(-1)).toBe("a\na jar, not a pot");

  // The focus has gone on to the next card.
  for (const [key, card, outcome] of [
    ["a", second, "Approved"],
    ["5", third, "Picked 5"],
  ]) {
    await page.waitForTimeout(PAUSE_MS);
    await page.keyboard.press(key);
    await card.getByText(outcome).waitFor();
  }
  expect((await waiting(server)).map(({ run }) => run)).toEqual([runs[0].id]);
  expect((await server.stopped(runs[2].id)).output).toEqual(runs[2].approvals[0].choices[4]);

  await page.waitForTimeout(PAUSE_MS);
  for (const key of ["k", "k", "a"]) await page.keyboard.press(key);
  await page.getByText("Nothing more waits").waitFor();
  expect(await server.stopped(runs[0].id)).toMatchObject({ status: "succeeded" });
});

it("answers one question for a double click, or for a key that is pressed twice or held", async () => {
  const { visit, server, batch, prompts } = await studio();
  await batch("poster", products(4));
  const page = await visit("/review");
  await button(cards(page).first(), "Approve").dblclick({ delay: 150 });
  await cards(page).first().getByText("Approved").waitFor();

  await page.keyboard.press("j");
  for (const _ of [1, 2]) await page.keyboard.press("a");
  await page.keyboard.down("a");
  await cards(page).nth(1).getByText("Approved").waitFor();
  await page.waitForTimeout(PAUSE_MS);
  await page.keyboard.down("a");
  await page.keyboard.up("a");

  const last = cards(page).last();
  await button(last, "Reject with a note").dblclick();
  await button(last, "Reject").dblclick({ delay: 150 });
  await last.getByText("take 2").waitFor();
  expect(await waiting(server)).toHaveLength(2);
  expect(prompts().filter((prompt) => !prompt.startsWith("caption"))).toHaveLength(5);
});

it("takes no letter of a note for an answer, however slow the server is, and even if no note is open", async () => {
  const { visit, server, batch, prompts } = await studio();
  await batch("poster", products(4));
  const page = await visit("/review");
  await allArmed(page, 4);
  await cards(page).first().focus();
  const held = [];
  await page.route("**/approve", (route) => void held.push(route), { times: 1 });
  await page.keyboard.type("artoo dim,");
  await until(() => held.length > 0);
  await held[0].continue();
  await cards(page).first().getByText("Approved").waitFor();
  await page.keyboard.type(" add a lamp\n");
  await cards(page).nth(1).getByText("take 2").waitFor();
  expect(prompts().at(-1)).toMatch(/\ntoo dim, add a lamp$/);

  await page.waitForTimeout(PAUSE_MS);
  await page.keyboard.type("what a vase, a pan");
  expect(await page.locator(".outcome, button:disabled").count()).toBe(1);
  expect(await waiting(server)).toHaveLength(3);
});

it("takes one answer from two reviewers, and never approves a take that has replaced the one on show", async () => {
  const { visit, server, prompts } = await studio();
  const { id } = await server.run("poster");
  const [quick, slow, late, watcher] = await Promise.all(
    [1, 2, 3, 4].map(() => visit("/review", { mayBeRefused: true })),
  );
  for (const page of [quick, slow]) await button(page, "Reject with a note").click();
  for (const page of [late, watcher]) await button(page, "Approve").click({ trial: true });
  await Promise.all([freeze(slow), freeze(late)]);
  const firstTake = await watcher.locator("article img").getAttribute("src");

  await button(quick, "Reject").click();
  await quick.getByText("take 2").waitFor();
  await button(slow, "Reject").click();
  await button(late, "Approve").click();
  for (const page of [slow, late]) await page.getByText("Your answer changed nothing.").waitFor();
  expect(await server.stopped(id)).toMatchObject({ status: "paused" });
  expect(prompts()).toHaveLength(2);

  await watcher.getByText("This take has been replaced.").waitFor();
  expect(await watcher.locator("article img").getAttribute("src")).toBe(firstTake);
  expect(await button(watcher, "Approve").count()).toBe(0);
  await button(watcher, "Show the new take").click();
  await button(watcher, "Approve").click();
  await quick.getByText("This no longer waits.").waitFor();
  expect(await server.stopped(id)).toMatchObject({ status: "succeeded" });
});

it("offers no approval of a picture that has not arrived", async () => {
  const { visit, server } = await studio();
  const page = await visit("/runs");
  const held = [];
  await page.route("**/api/files/*", (route) => void held.push(route));
  await server.run("poster");
  await page.getByRole("link", { name: "Review 1" }).click();
  await until(() => held.length > 0);
  await page.waitForTimeout(700);
  expect(await button(page, "Approve").isDisabled()).toBe(true);
  await held[0].continue();
  await button(page, "Approve").click();
  await page.getByText("Approved").waitFor();
});

it("approves all that were shown, and neither a pick nor what has come since", async () => {
  const { visit, server, batch } = await studio();
  await batch("poster", products(3));
  await server.run("film");
  const trial = await server.run("trial");
  const page = await visit("/review");
  await page.getByText("7 waiting").waitFor();
  await page.keyboard.press("Shift+A");
  expect(await page.locator("dialog img").count()).toBe(6);
  const later = await server.run("poster");
  await page.getByText("8 waiting").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("2 waiting").waitFor();
  expect((await waiting(server)).map(({ run }) => run)).toEqual([later.id, trial.id]);
});

it("shares a batch by a link that shows its questions alone, on a phone, until it is revoked", async () => {
  const { visit, server, batch } = await studio();
  await server.run("gated");
  const owner = await visit(`/batches/${await batch("poster", products(2))}`);
  await button(owner, "Share for review…").click();
  await owner.getByLabel("New takes of each").fill("0");
  await button(owner, "Make a link").click();
  const url = await owner.getByLabel("Review link").inputValue();

  const phone = await open(url, {
    viewport: { width: 390, height: 844 },
    isMobile: true,
    hasTouch: true,
    mayBeRefused: true,
  });
  await expectTexts(phone.locator("h3"), ["Good?", "Good?"]);
  expect(phone.url()).not.toContain("token");
  expect(await phone.locator("nav, a:not(.picture)").count()).toBe(0);
  const [first, second] = [cards(phone).first(), cards(phone).last()];
  const { y, height } = await button(first, "Approve").boundingBox();
  expect(y + height).toBeLessThan(844);
  await first.locator("img").tap();
  expect(await widthOf(phone.locator("dialog img"))).toBe(768);
  await phone.goBack();
  await button(first, "Approve").tap();
  await button(second, "Reject with a note").tap();
  await button(second, "Reject").tap();
  await second.getByRole("alert").getByText("You can still approve").waitFor();
  expect(await waiting(server)).toHaveLength(2);

  await button(owner, "Revoke").click();
  await phone.getByRole("alert").getByText("has been revoked").waitFor();
  await phone.reload();
  await phone.getByText("This review link does not work.").waitFor();
});
