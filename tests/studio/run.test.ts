import { textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { gate, modelWith } from "../support/world.js";
import {
  button,
  expectTexts,
  MARKUP,
  maker,
  NO_INK,
  section,
  studio,
  until,
  useBrowser,
  widthOf,
} from "./support.js";

useBrowser();

const TEA = { topic: "tea" };

it("puts the results first, opens a picture at its full size, and gives each view an address", async () => {
  const { visit, server } = await studio();
  const { id } = await server.run("film");
  await server.post(`/runs/${id}/approve`, { all: true });
  const page = await visit(`/runs/${id}`);
  await expectTexts(page.locator("h2"), [
    "Result",
    "Made along the way",
    "Graph",
    "Timeline",
    "Steps",
    "Costs",
    "Input",
  ]);
  const clip = section(page, "Result").locator("video");
  await until(() =>
    clip.evaluate((video) => video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth === 640),
  );
  expect(
    await page.locator("audio").evaluate((audio) => audio.play().then(() => audio.duration)),
  ).toBeCloseTo(1);
  expect(await page.locator("main").innerText()).not.toMatch(/\[\d\]|\/api\/files/);
  await expectTexts(page.getByRole("table", { name: "Costs by step" }).locator("tbody tr"), [
    "clip1$0.50",
    "scenes › picture3$0.12",
    "voice11 unpriced",
  ]);

  await page.getByAltText("scenes 2 › picture").click();
  await page.keyboard.press("ArrowRight");
  await page.getByRole("dialog", { name: "scenes 3 › picture" }).waitFor();
  await page.reload();
  await button(page, "Actual size").click();
  expect(await widthOf(page.locator("dialog img"))).toBe(768);
  expect(await page.locator("dialog img").boundingBox()).toMatchObject({ width: 768, height: 768 });
  await page.goBack();
  await page.locator("dialog").waitFor({ state: "detached" });

  await section(page, "Graph").getByRole("link", { name: "picture" }).click();
  await page.locator("dialog").getByRole("link", { name: "scenes 3 › picture" }).click();
  expect(await section(page, "Calls").innerText()).toMatch(
    /Attempt 1.*acme\/painter · \$0\.04.*Scene 3 of tea/s,
  );
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
});

it("streams a model's text while the run is at work", async () => {
  const talker = textModel("acme/talker", {
    durationMs: 4000,
    reply: () => `First ${"word ".repeat(40)}last.`,
  });
  const { opened, open } = gate();
  const waiter = modelWith("acme/waiter", { prompt: { type: "string" } }, () => opened.then(() => "go"));
  const steps = [
    { agent: "acme/waiter", with: { prompt: "wait" } },
    { id: "talk", agent: "acme/talker" },
  ];
  const { visit, server } = await studio({ models: [talker, waiter], workflows: { talk: steps } });
  const page = await visit(`/runs/${await server.start("talk", {})}`);
  await page.locator(".node.running", { hasText: "waiter" }).waitFor();
  open();
  await section(page, "At work")
    .getByText(/^First word/)
    .waitFor();
  await section(page, "Result")
    .getByText(/last\.$/)
    .waitFor();
  expect(await section(page, "At work").count()).toBe(0);
});

it("redoes a step for the price that it has shown, once, and goes back to a take for nothing", async () => {
  const { visit, server, prompts } = await studio();
  const { id } = await server.run("product");
  const [page, twin] = await Promise.all(
    [0, 1].map(() => visit(`/runs/${id}?step=picture`, { mayBeRefused: true })),
  );
  for (const each of [page, twin]) {
    await button(each, "Redo…").click();
    await each.getByLabel("Prompt").fill("A blue ${{ pot }}");
    await each.getByLabel("Note").fill("No lid.");
    await each.getByText("Forecast: $0.04").waitFor();
    await button(each, "Buy take 2").click({ trial: true });
  }
  // The twin's page hears nothing more, so it still offers the take when that has been made.
  await twin.route(/api\/runs\/\w+(\/takes)?$/, () => {});
  expect(prompts()).toHaveLength(2);
  await button(page, "Buy take 2").dblclick();
  await page.getByRole("heading", { name: "Take 2 In use" }).waitFor();
  await server.stopped(id);
  await Promise.all([twin.waitForResponse(/redo$/), button(twin, "Buy take 2").click()]);
  await server.stopped(id);
  expect(prompts().slice(2)).toEqual(["A blue ${{ pot }}\nNo lid."]);

  const [first, second] = await Promise.all(
    [1, 2].map((take) => page.getByAltText(`Take ${take}`).boundingBox()),
  );
  expect(second.x).toBeGreaterThan(first.x + first.width);
  await button(page, "Use take 1").click();
  await page.getByRole("heading", { name: "Take 1 In use" }).waitFor();
  expect(prompts()).toHaveLength(3);
});

it("gives the cause of a failure, and resumes at the price of what is left", async () => {
  const { visit, server, refused, prompts } = await studio();
  const { id } = await server.run("product", { topic: "steam" });
  const page = await visit(`/runs/${id}`);
  expect(await page.getByRole("alert").textContent()).toBe(`picture: ${NO_INK}`);
  refused.clear();
  await button(page, "Resume…").click();
  await page.getByText("Forecast: $0.05").waitFor();
  await button(page, "Resume").dblclick();
  await section(page, "Result").waitFor();
  expect(prompts()).toHaveLength(3);
});

it("raises the budget of a run that has run out, and cancels one that is at work", async () => {
  const { visit, server, slowJobs, standIn } = await studio();
  const { id } = await server.run("essay", TEA, { budget: 0.01 });
  const page = await visit(`/runs/${id}`);
  await button(page, "Resume…").click();
  await page.getByLabel("budget").fill("1");
  await page.getByText("Forecast: $0.02").waitFor();
  await button(page, "Resume").click();
  await slowJobs();
  await page.locator(".node.running").waitFor();
  await button(page, "Cancel…").click();
  await button(page, "Cancel the run").click();
  await page.locator(".screen-header").getByText("Canceled").waitFor();
  expect(standIn.predictions.map(({ status }) => status)).toEqual(["succeeded", "canceled"]);
});

it("lays a matrix out by its axes", async () => {
  const { visit, server } = await studio();
  const page = await visit(`/runs/${(await server.run("trial")).id}`);
  await expectTexts(page.locator(".matrix").getByRole("columnheader"), [
    "light: morning",
    "light: dusk",
    "light: studio",
  ]);
  await expectTexts(page.locator(".matrix").getByRole("rowheader"), [
    "model: acme/painter",
    "model: acme/sketcher",
  ]);
  expect(await page.locator(".matrix tbody tr").last().locator("img").nth(1).getAttribute("alt")).toBe(
    "acme/sketcher, dusk",
  );
});

it("carries on by itself when the server is killed and started again with another token", async () => {
  const { visit, server, studio: serve, slowJobs, finish, prompts } = await studio();
  const page = await visit(`/runs/${await server.start("essay")}`, { mayBeRefused: true });
  await slowJobs();
  await page.locator(".node.running", { hasText: "think" }).waitFor();
  await server.kill("SIGKILL");
  const banner = page.getByText("The server cannot be reached.");
  await banner.waitFor();
  await serve(["--port", new URL(server.origin).port]);
  finish();
  await section(page, "Result").getByText("polish tea").waitFor();
  await banner.waitFor({ state: "detached" });
  expect(prompts()).toHaveLength(3);
});

it("shows markup as text, a drawing only as a picture, and fetches nothing that a model names", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.document.title='ran'"/>`;
  const fake = {
    url: "javascript:document.title='ran'",
    sha256: "0".repeat(64),
    mediaType: "text/html",
    bytes: 1,
  };
  const steps = [
    { id: "drawing", agent: "acme/drawer", with: { prompt: "${{ topic }}" } },
    { id: "forged", agent: "acme/forger", with: { prompt: "${{ topic }}" } },
    { approval: "${{ topic }}" },
  ];
  const forger = modelWith(
    "acme/forger",
    { prompt: { type: "string" } },
    () => ({ [MARKUP]: MARKUP, fake }),
    { output: { type: "object" } },
  );
  const { visit, server } = await studio({
    workflows: { odd: steps },
    models: [maker("acme/drawer", "a.svg", () => svg), forger],
  });
  const { id } = await server.run("odd", { topic: MARKUP }, { labels: { who: MARKUP } });
  const page = await visit(`/runs/${id}`);
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  expect(await widthOf(page.getByAltText("drawing"))).toBe(9);
  expect(
    await page.locator("iframe, object, embed, [onerror], [href^=javascript], main script").count(),
  ).toBe(0);
  expect(await page.title()).toBe("odd · run");
});

it("filters the runs, and adds costs up with the unpriced calls apart", async () => {
  const { visit, server } = await studio();
  await server.run("product", { topic: "steam" });
  await server.run("note", TEA, { labels: { customer: "acme" } });
  const { id } = await server.run("film");
  await server.post(`/runs/${id}/approve`, { all: true });
  await server.stopped(id);

  const page = await visit("/runs");
  await page.getByRole("navigation", { name: "Status" }).getByText("Failed").click();
  await expectTexts(page.locator(".list b"), ["product"]);
  await page.locator(".list a").click();
  await page.goBack();
  await expectTexts(page.locator(".list b"), ["product"]);

  await page.getByRole("link", { name: "Costs" }).click();
  await page.getByRole("row", { name: "acme/voice 1 1 unpriced" }).waitFor();
  await page.getByRole("link", { name: "By label customer" }).click();
  await page.getByRole("row", { name: "acme 1 $0.01" }).waitFor();
  await page.getByRole("row", { name: /No customer \d \$0\.62 \+ 1 unpriced/ }).waitFor();
  await page.getByRole("link", { name: "By day" }).click();
  await page
    .getByRole("img", { name: /Costs on each day/ })
    .locator(".bar.unpriced")
    .waitFor();
});
