import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import {
  expectTexts,
  MARKUP,
  maker,
  openFile,
  section,
  studio,
  until,
  useBrowser,
  widthOf,
} from "./support.js";

useBrowser();

const INPUT = ["--input", '{"topic": "tea"}'];

async function reporting(options = {}) {
  const made = await studio(options);
  const json = async (...args) => JSON.parse((await made.cli(...args, "--json")).stdout);
  const report = async () => (await json("runs", "report", (await json("runs", "list"))[0].id)).report;
  return { ...made, report };
}

it("shows a run with no definitions, state folder or server, plays its media, and can change nothing", async () => {
  const { server, report, cwd } = await reporting();
  const { id, approvals } = await server.run("film");
  for (const answer of [
    ["reject", { question: approvals[2].question }],
    ["approve", { all: true }],
  ]) {
    await server.post(`/runs/${id}/${answer[0]}`, answer[1]);
    await server.stopped(id);
  }
  await server.kill("SIGTERM");
  rmSync(join(cwd, "replicate-agent.yaml"));
  const path = await report();
  rmSync(join(cwd, ".replicate-agent"), { recursive: true });

  const page = await openFile(path);
  await expectTexts(page.locator(".node.succeeded b"), ["scenes", "picture", "review", "voice", "clip"]);
  expect(await page.locator(".timeline li").count()).toBe(5);
  await until(() => page.locator("video").evaluate((video) => video.readyState >= video.HAVE_CURRENT_DATA));
  expect(
    await page.locator("audio").evaluate((audio) => audio.play().then(() => audio.duration)),
  ).toBeCloseTo(1);
  await page.getByRole("row", { name: "acme/painter 4 $0.16" }).waitFor();

  await section(page, "Steps")
    .getByRole("link", { name: /scenes 3 › picture.*2 attempts/ })
    .click();
  await page.getByAltText("Take 1").click();
  expect(await widthOf(page.locator(".viewer img"))).toBe(768);
  await page.goBack();
  await expectTexts(page.getByRole("button"), ["Close"]);
});

it("shows what is being judged, with a command that cannot approve a later take", async () => {
  const { cli, report, prompts } = await reporting();
  await cli("workflows", "run", "poster", ...INPUT);
  const question = (await openFile(await report())).getByRole("article");
  expect(await widthOf(question.locator("img"))).toBe(768);
  expect(await question.locator(".made-by").innerText()).toMatch(/take 1 · acme\/painter.*tea/s);
  const [, ...command] = (await question.locator("code").textContent()).split(" ");
  await cli("runs", "reject", command[2]);
  expect(await cli(...command)).toMatchObject({ code: 2 });
  expect(prompts()).toHaveLength(2);
});

it("numbers what there is to pick from, and labels a matrix's cells with their cost and time", async () => {
  const { cli, report } = await reporting();
  await cli("workflows", "run", "trial", ...INPUT);
  const page = await openFile(await report());
  expect(await page.locator(".command").textContent()).toMatch(
    /^replicate-agent runs approve \w+ --question \w+ --pick N$/,
  );
  expect(await page.locator(".choices > li").nth(4).innerText()).toMatch(
    /model: acme\/sketcher\s+light: dusk.*Choice 5/s,
  );
  await expectTexts(
    page.locator(".matrix tbody td"),
    Array(6).fill(expect.stringMatching(/^\$0\.04 · [\d.]+ m?s$/)),
  );
});

it("draws the transitions of states, with their conditions as text", async () => {
  const states = {
    draft: { steps: [{ id: "drafter", value: "topic" }], next: "review" },
    review: { steps: [{ id: "critic", value: "1" }], next: [{ to: "draft", condition: "output < 1" }] },
  };
  const { cli, report } = await reporting({ workflows: { desk: [{ states }] } });
  await cli("workflows", "run", "desk", ...INPUT);
  const page = await openFile(await report());
  await expectTexts(page.locator(".edge-label"), ["if output < 1"]);
  expect(await page.locator("path.link").count()).toBe(2);
});

it("shows a moved batch's markup as text, an SVG only as an image, a cut reply as cut, and no secret", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.document.title='ran'"/>`;
  const cell = `"${MARKUP.replaceAll('"', '""')}"`;
  const steps = [
    { id: "tell", agent: "acme/teller", with: { prompt: "${{ topic }}", max_tokens: 2 } },
    { id: "page", agent: "acme/coder", with: { prompt: "${{ output }}" }, save_as: "page" },
    { id: "drawing", agent: "acme/drawer", with: { prompt: "${{ topic }}" } },
  ];
  const { cli, cwd } = await studio({
    workflows: { odd: steps },
    models: [
      textModel("acme/teller", { reply: () => "Once upon" }),
      maker("acme/coder", "a.html", () => MARKUP),
      maker("acme/drawer", "a.svg", () => svg),
    ],
    files: { "rows.csv": `sku,topic,api_key\n${cell},${cell},hunter2-hunter2` },
  });
  expect(
    await cli("workflows", "batch", "odd", "--input", "rows.csv", "--key", "sku", "--out", "out"),
  ).toMatchObject({ code: 0 });
  renameSync(join(cwd, "out"), join(cwd, "moved #1"));
  rmSync(join(cwd, ".replicate-agent/files"), { recursive: true });

  const page = await openFile(join(cwd, "moved #1/report.html"));
  expect(await widthOf(page.locator(".card img"))).toBe(9);
  await page.getByText("Cut off at its token limit").waitFor();
  await page.getByRole("link", { name: MARKUP }).click();
  await page.getByText("text/html").waitFor();
  expect(await section(page, "Input").locator("dd").nth(1).textContent()).toBe(MARKUP);
  await page.getByAltText("Result").click();
  await page.locator(".viewer").waitFor();
  expect(await page.locator("a:not([href^='#']), iframe, object, embed, [onerror]").count()).toBe(0);
  expect(await page.title()).toBe("odd · run");
  expect(await page.content()).not.toMatch(/hunter2|\[secret:/);
});
