import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { tempDir } from "../support/temp.js";
import { exampleStandIn, run } from "./support.js";

const moduleWith = (parameter: string) => `
  import { agent, registerWorkflow, WorkflowBuilder } from "@replicate-agent/engine";
  import * as z from "zod";
  agent({ name: "shout", inputSchema: z.object({ text: z.string() }), handler: (${parameter}) => input.text.toUpperCase() });
  registerWorkflow(new WorkflowBuilder("loud").then("shout").build());`;

/** Takes a new user's first steps with the command at `bin`, in a folder that has no `node_modules` above it. */
export async function expectWorkingCli(bin: string) {
  const dir = tempDir({
    "typed.ts": moduleWith("input: { text: string }"),
    "plain.mjs": moduleWith("input"),
  });
  const runWorkflow = async (args: string[], env?: Record<string, string>) => {
    const events = await run(dir, [bin, "workflows", "run", ...args, "--json"], env);
    return JSON.parse(events.trim().split("\n").at(-1) ?? "");
  };

  await run(dir, [bin, "init"]);
  const example = ["content_creation_pipeline", "--input", '{"topic": "tea"}'];
  expect(await runWorkflow([...example, "--offline"])).toMatchObject({ status: "succeeded" });

  const standIn = await exampleStandIn();
  expect(await runWorkflow([...example, "--out", "out"], standIn.env)).toMatchObject({ status: "succeeded" });
  expect(standIn.predictions).toHaveLength(3);
  const signatures = readdirSync(join(dir, "out")).map((name) =>
    readFileSync(join(dir, "out", name)).toString("latin1", 1, 4),
  );
  expect(signatures).toContain("PNG");

  const picture = join("out", readdirSync(join(dir, "out"))[0]);
  const input = JSON.stringify({ file: picture, width: 8, format: "webp" });
  await run(dir, [bin, "tools", "run", "image.resize", "--input", input, "--out", "small"]);
  expect(readdirSync(join(dir, "small"))).toEqual([expect.stringMatching(/\.webp$/)]);

  for (const file of ["typed.ts", "plain.mjs"]) {
    const result = await runWorkflow(["loud", "--workflows-file", file, "--input", '{"text": "hi"}']);
    expect(result.output.value, file).toBe("HI");
  }
  await expectWorkingStudio(bin, dir);
}

/** The installed pages draw a run's picture in a browser, as a thumbnail too, and so does a report. */
async function expectWorkingStudio(bin: string, dir: string) {
  const server = spawn(bin, ["studio", "--port", "0", "--json", "--offline"], { cwd: dir });
  onTestFinished(() => void server.kill("SIGKILL"));
  const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${url}#/runs?workflow=content_creation_pipeline`);
  await page.locator(".list a").first().click();
  const picture = page.getByAltText("Result");
  const thumbnail = await page.request.get(`${await picture.evaluate(({ src }) => src)}?thumbnail=true`);
  expect(thumbnail.headers()["content-type"]).toBe("image/webp");

  const report = await run(dir, [bin, "runs", "report", page.url().split("/").at(-1)]);
  await page.goto(pathToFileURL(report.trim()).href);
  await picture.evaluate((image) => image.decode());
}
