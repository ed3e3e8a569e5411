import { join } from "node:path";
import { expect, it } from "vitest";
import { row, workbookOf } from "../batch/rows-support.js";
import { tempDir } from "../support/temp.js";
import { WRITER } from "../support/world.js";
import { teapot } from "./pictures.js";
import { button, expectTexts, section, studio, useBrowser, widthOf } from "./support.js";

useBrowser();

const field = (page, name) => page.getByLabel(name, { exact: true });

async function drop(target, name, bytes) {
  const dataTransfer = await target.page().evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

it("shows the price before the button works, and starts one run for a double click or a lost reply", async () => {
  const { visit, server, prompts } = await studio();
  const page = await visit("/start?workflow=product", { mayBeRefused: true });
  const start = button(page, "Start the run");
  await page.getByText("Fill in topic to see the forecast.").waitFor();
  expect(await start.isDisabled()).toBe(true);
  await field(page, "topic").fill("tea");
  await page.getByText("Forecast: $0.05").waitFor();
  await start.click({ trial: true });
  await field(page, "topic").fill("green tea");
  expect(await start.isDisabled()).toBe(true);
  await start.click({ trial: true });
  expect(prompts()).toEqual([]);

  await page.route("**/api/runs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await start.click();
  await page.getByRole("alert").getByText("cannot be reached").waitFor();
  await start.dblclick();
  await section(page, "Result").getByText("Caption green tea").waitFor();
  expect((await server.get("/runs")).runs).toHaveLength(1);
  expect(prompts()).toEqual(["A studio photo of green tea", "Caption green tea"]);
  await page.goBack();
  expect(await field(page, "topic").inputValue()).toBe("green tea");
});

it("makes a field for each kind of input, and shows what the check refuses", async () => {
  const properties = {
    title: { type: "string", description: "What it is called." },
    copies: { type: "integer", maximum: 5 },
    tone: { enum: ["calm", "loud"], default: "calm" },
    urgent: { type: "boolean" },
    tags: { type: "array", items: { type: "string" } },
    size: { type: "object" },
  };
  const order = {
    name: "order",
    input_schema: { type: "object", required: ["title", "copies"], properties },
    steps: [{ agent: WRITER, with: { prompt: "${{ title }}" } }],
  };
  const { visit, server } = await studio({
    files: { "replicate-agent.yaml": JSON.stringify({ workflows: [order] }) },
  });
  const page = await visit("/", { mayBeRefused: true });
  await field(page, "title").fill("[Intro] 007");
  await field(page, "copies").fill("9");
  await page
    .getByRole("alert")
    .getByText(/copies/)
    .waitFor();
  expect(await button(page, "Start the run").isDisabled()).toBe(true);
  await field(page, "copies").fill("2");
  await field(page, "urgent").selectOption("false");
  await field(page, "tags").fill("red\n\n blue \n");
  await field(page, "size").fill("{width: 3}");
  await page.getByText("size is not JSON").waitFor();
  await field(page, "size").fill('{"width": 3}');
  await page.getByText("Forecast: 1 unpriced call").waitFor();
  await button(page, "Start the run").click();
  await section(page, "Result").waitFor();

  const [{ id }] = (await server.get("/runs")).runs;
  expect((await server.get(`/runs/${id}`)).input).toEqual({
    title: "[Intro] 007",
    copies: 2,
    tone: "calm",
    urgent: false,
    tags: ["red", "blue"],
    size: { width: 3 },
  });
});

it("takes a dropped file as an input", async () => {
  const { visit, standIn } = await studio();
  const page = await visit("/start?workflow=restyle");
  await drop(field(page, "photo"), "my pot.png", await teapot("mine", 64));
  await page.getByText("my pot.png").waitFor();
  await button(page, "Start the run").click();
  await page.getByRole("heading", { name: "Is this good?" }).waitFor();
  expect(await widthOf(page.getByAltText("Input: image"))).toBe(64);
  expect(standIn.predictions).toHaveLength(1);
});

it("makes a batch of a folder, with a sheet in it or without, and pays nothing again for the same one", async () => {
  const { visit, standIn } = await studio({
    workflows: { tidy: [{ tool: "image.resize", with: { file: "${{ file }}", width: 8 } }] },
  });
  const [a, b] = await Promise.all([teapot("a", 32), teapot("b", 32)]);
  const dir = tempDir({
    "shop/items.csv": "sku,photo\nA-1,photos/a.png\nB-2,photos/b.png\n",
    "shop/photos/a.png": a,
    "shop/photos/b.png": b,
    "shop/photos/.DS_Store": "",
  });
  const page = await visit("/start?workflow=tidy&mode=batch", { mayBeRefused: true });
  await page.getByLabel("Choose a folder").setInputFiles(join(dir, "shop/photos"));
  await button(page, "Start the batch").click();
  await page.getByRole("heading", { name: "2 of 2 done" }).waitFor();
  await expectTexts(page.locator(".card .key"), ["a", "b"]);

  for (const due of [2, 0]) {
    await page.evaluate(() => location.assign("#/start?workflow=restyle&mode=batch"));
    await page.getByLabel("Choose a folder").setInputFiles(join(dir, "shop"));
    await field(page, "Key column").fill("sku");
    await page.getByText(`Forecast: $0.0${due * 4}`).waitFor();
    await button(page, "Start the batch").dblclick();
    await page.getByRole("link", { name: "Waiting 2" }).waitFor();
    await expectTexts(page.locator(".card .key"), ["A-1", "B-2"]);
  }
  expect(standIn.predictions).toHaveLength(2);
});

it("takes a folder that is dragged from the disk, with a workbook and more photos than a browser lists at once", async () => {
  const { visit } = await studio();
  const photo = await teapot("a", 8);
  const paths = Array.from({ length: 110 }, (_, n) => `photos/${n}.png`);
  const dir = tempDir({
    "shop/items.xlsx": workbookOf([row("sku", "photo"), ...paths.map((path, n) => row(`p${n}`, path))]),
    ...Object.fromEntries(paths.map((path) => [`shop/${path}`, photo])),
  });
  const page = await visit("/start?workflow=restyle&mode=batch", { mayBeRefused: true });
  const { x, y } = await page.getByText("Drop a sheet or a folder").boundingBox();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(dir, "shop")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: x + 4, y: y + 4, data });
  await field(page, "Key column").fill("sku");
  expect(await page.getByText("Forecast:").textContent()).toContain("$4.40");
});

it("says what is wrong with a sheet, by its own name, before anything is spent", async () => {
  const { visit, standIn, cwd } = await studio();
  const page = await visit("/start?workflow=product&mode=batch", { mayBeRefused: true });
  await drop(
    page.getByText("Drop a sheet or a folder"),
    "spring.csv",
    Buffer.from("sku,topic\np1,caf\xe9\n", "latin1"),
  );
  const problem = await page.getByRole("alert").textContent();
  expect(problem).toMatch(/spring\.csv.*encoding/s);
  expect(problem).not.toContain(cwd);
  await field(page, "Encoding").fill("windows-1252");
  await button(page, "Start the batch").click();
  await page.getByText("Caption café").waitFor();
  expect(standIn.predictions).toHaveLength(2);
});
