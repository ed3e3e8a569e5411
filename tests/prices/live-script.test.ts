import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { falStandInWith } from "../fal/support.js";
import { PAINTER, standInWith } from "../support/world.js";
import { FAL_PAINTER, pricedPainter } from "./two-providers.js";

const SCRIPT = fileURLToPath(new URL("../../scripts/live/main.js", import.meta.url));

async function liveTest(history = {}) {
  const replicate = await standInWith();
  const fal = await falStandInWith({ history, models: [pricedPainter({ queueMs: 1200, durationMs: 2500 })] });
  const run = (answer, { env = {}, args = [PAINTER, FAL_PAINTER] } = {}) =>
    new Promise((resolve) => {
      const options = { env: { ...replicate.env, ...fal.env, ...env } };
      execFile(process.execPath, [SCRIPT, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ).stdin.end(answer);
    });
  return { run, fal, replicate, bought: () => [replicate.predictions.length, fal.jobs.length] };
}

it.each(["n\n", "\n", ""])("says what it will cost, and buys nothing on the answer %j", async (answer) => {
  const { run, bought } = await liveTest();
  const { code, stdout } = await run(answer);
  expect(code).toBe(2);
  expect(stdout).toContain("about $0.02, at $0.02 per image");
  expect(stdout).toContain("read it at https://replicate.com/acme/painter");
  expect(bought()).toEqual([0, 0]);
});

it("buys one picture on each provider, and reports on its listing, its input and its file's host", async () => {
  const { run, bought, fal, replicate } = await liveTest();
  const { code, stdout } = await run("y\n");
  expect(code).toBe(0);
  expect(bought()).toEqual([1, 1]);
  expect(stdout.match(/Listed: after [\d.]+ s/g)).toHaveLength(2);
  expect(stdout.match(/Input: listed whole/g)).toHaveLength(2);
  for (const { url } of [replicate, fal]) expect(stdout).toContain(`from ${new URL(url).host}.`);
  expect(stdout).toContain("Billed: 1 × $0.02 per image");
  for (const key of [replicate.token, fal.key]) expect(stdout).not.toContain(key);
});

it.each([
  [{ from: "start" }, /when the job was running/],
  [{ from: "end", delayMs: 1500 }, /when the job was over/],
  [{ payloads: false }, /Input: not listed\./],
  [{ delayMs: 600_000 }, /Listed: not within 3 s of its end/],
])("tells a history of %j from the others", async (history, finding) => {
  const { run } = await liveTest(history);
  expect((await run("", { args: ["--yes", "--wait", "3", FAL_PAINTER] })).stdout).toMatch(finding);
});

it("leaves out a provider that has no key, and stops if none has", async () => {
  const { run, bought } = await liveTest();
  expect((await run("y\n", { env: { FAL_KEY: "" } })).stdout).toContain("is left out. FAL_KEY is not set");
  expect(await run("y\n", { env: { FAL_KEY: "", REPLICATE_API_TOKEN: "" } })).toMatchObject({ code: 2 });
  expect(bought()).toEqual([1, 0]);
});
