import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { gate } from "../support/world.js";
import { teapot } from "./pictures.js";
import { button, expectSound, open, openFile, products, section, studio, useBrowser } from "./support.js";

useBrowser();
vi.setConfig({ testTimeout: 180_000 });

const TOPIC = { topic: "a cast-iron teapot" };
const go = (page, address) => page.evaluate((to) => location.assign(`#${to}`), address);

it("says what to do on each screen that has nothing to show, and why one cannot be shown", async () => {
  const { visit } = await studio();
  const page = await visit("/", { mayBeRefused: true });
  for (const [name, words] of [
    ["Review", "Nothing waits for review"],
    ["Runs", "No runs yet"],
    ["Batches", "No batches yet"],
    ["Costs", "Nothing has been spent"],
  ]) {
    await page.getByRole("navigation", { name: "Studio" }).getByRole("link", { name }).click();
    await page.getByRole("heading", { name: words }).waitFor();
  }
  await expectSound(page, "empty");

  for (const [address, what] of [
    ["/start", "the workflows"],
    ["/review", "the questions"],
    ["/runs?status=failed", "the runs"],
    ["/runs/lost", "the run"],
    ["/batches", "the batches"],
    ["/batches/lost", "the rows"],
    ["/costs", "the costs"],
  ]) {
    const { opened: refusing, open: refuse } = gate();
    await page.route("**/api/**", async (route) => {
      await refusing;
      await route
        .fulfill({ status: 503, json: { code: "store_error", detail: "The disk is full." } })
        .catch(() => {});
    });
    await go(page, address);
    await page.reload();
    await page.getByText(`Loading ${what}…`).waitFor();
    refuse();
    await page.getByRole("alert").getByText(`Cannot show ${what}. The disk is full.`).waitFor();
    await page.unrouteAll();
  }
  await expectSound(page, "error");
  await button(page, "Try again").click();
  await page.getByRole("heading", { name: "Nothing has been spent" }).waitFor();
});

it("shows the forms for a run and for a batch", async () => {
  const { visit } = await studio();
  const page = await visit("/start?workflow=film");
  await page.getByLabel("topic", { exact: true }).fill(TOPIC.topic);
  await page.getByText("Forecast: $0.62, and 1 unpriced call").waitFor();
  await button(page, "Start the run").click({ trial: true });
  await expectSound(page, "start");

  await go(page, "/start?workflow=product&mode=batch");
  await page.getByLabel("Choose files").setInputFiles([
    { name: "spring.csv", mimeType: "text/csv", buffer: Buffer.from(products(20).join("\n")) },
    { name: "pot.png", mimeType: "image/png", buffer: await teapot("pot") },
  ]);
  await page.getByText("This is for 20 of 20 rows.").waitFor();
  await expectSound(page, "start-batch");
});

it("shows a run as it waits and when it is done, with its takes, a picture and its report", async () => {
  const { visit, server, cli } = await studio();
  const { id, approvals } = await server.run("film", TOPIC, { labels: { customer: "acme" } });
  await server.post(`/runs/${id}/reject`, { question: approvals[1].question, note: "Warmer, please." });
  await server.stopped(id);
  const page = await visit(`/runs/${id}`);
  await button(page, "Approve").last().click({ trial: true });
  await expectSound(page, "run-waiting");

  await server.post(`/runs/${id}/approve`, { all: true });
  await section(page, "Result").locator("video").waitFor();
  await expectSound(page, "run");
  await page.getByRole("link", { name: "scenes 2 › picture, take 2" }).click();
  await button(page, "Redo…").click();
  await button(page, "Buy take 3").click({ trial: true });
  await page.getByAltText("Take 1").scrollIntoViewIfNeeded();
  await expectSound(page, "takes");
  await page.getByAltText("Take 1").click();
  await button(page, "Actual size").waitFor();
  await expectSound(page, "viewer");

  const { report } = JSON.parse((await cli("runs", "report", id, "--json")).stdout);
  const file = await openFile(report);
  await section(file, "Result").locator("video").waitFor();
  await expectSound(file, "run-report");
});

it("shows the review queue, a matrix, the runs and the costs", async () => {
  const { visit, server } = await studio();
  const trial = await server.run("trial", TOPIC, { labels: { customer: "acme" } });
  const poster = await server.run("poster", TOPIC, { labels: { customer: "bolt" } });
  const failed = await server.run("product", { topic: "steam" });
  await server.run("note", TOPIC);
  const page = await visit("/review");
  await button(page, "Pick 6").click({ trial: true });
  await expectSound(page, "review");

  const link = await open((await server.post("/links", { run: poster.id })).url);
  await button(link, "Reject with a note").click();
  await button(link, "Reject").click({ trial: true });
  await expectSound(link, "review-link");

  await server.post(`/runs/${trial.id}/approve`, { pick: 2 });
  await server.post(`/runs/${poster.id}/approve`);
  await server
    .run("film", TOPIC)
    .then(({ id }) => server.post(`/runs/${id}/approve`, { all: true }).then(() => server.stopped(id)));
  for (const [name, address, words] of [
    ["matrix", `/runs/${trial.id}`, "light: dusk"],
    ["run-failed", `/runs/${failed.id}`, "safety checker"],
    ["runs", "/runs", "customer: bolt"],
    ["costs", "/costs", "acme/voice"],
    ["costs-by-day", "/costs?by=day", "in UTC"],
  ]) {
    await go(page, address);
    await page.getByText(words).first().waitFor();
    await expectSound(page, name);
  }
});

it("shows a batch, live and as a report", async () => {
  const lines = products(40, (n) => (n % 17 === 3 ? "a teapot with steam" : `teapot no. ${n + 1}`));
  const { visit, batch, cli, cwd } = await studio({ files: { "rows.csv": lines.join("\n") } });
  const page = await visit(`/batches/${await batch("product", lines)}`);
  await page.getByRole("heading", { name: "37 of 40 done" }).waitFor();
  await expectSound(page, "batch");
  await button(page, "Share for review…").click();
  await expectSound(page, "share");
  await page.keyboard.press("Escape");
  await go(page, "/batches");
  await page.getByText("3 failed").waitFor();
  await expectSound(page, "batches");

  await cli("workflows", "batch", "product", "--input", "rows.csv", "--key", "sku", "--out", "out");
  const file = await openFile(join(cwd, "out/report.html"));
  await file.getByRole("heading", { name: "37 of 40 done" }).waitFor();
  await expectSound(file, "batch-report");
  expect(await file.getByRole("button").count()).toBe(0);
});
