import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonPieces } from "../../packages/cli/src/output/json-pieces.js";
import { printableJson } from "../../packages/cli/src/output/safe-text.js";
import { BIN } from "../support/cli.js";
import { project } from "./support.js";

/** A workflow whose `count` items each give a text of `length` characters, which ends in "END". */
function texts(count: number, length: number) {
  const source = `import { agent } from "@replicate-agent/core";
    agent({ name: "long", handler: () => "x".repeat(${length - 3}) + "END" });`;
  const items = JSON.stringify([...Array(count).keys()]);
  const yaml = `workflows: [{ name: all, steps: [{ id: each, foreach: "${items}", steps: [{ agent: long }] }] }]`;
  return project({ files: { "replicate-agent.config.ts": source, "replicate-agent.yaml": yaml } });
}

const ALL = ["workflows", "run", "all"];

test("JSON in pieces is the same text as JSON in one string", () => {
  const long = fc.tuple(fc.constantFrom("😀", 'a"\n', "\u202e\x9b"), fc.nat(3));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, new Date(0), [], {})),
      long.map(([unit, shift]) => "-".repeat(shift) + unit.repeat(40_000)),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.string(), tie("value"), { maxKeys: 3 }),
    ),
  }));
  const property = fc.property(fc.record({ value }), fc.constantFrom(0, 2), (data, indent) => {
    const pieces = [...jsonPieces(data, indent)];
    expect(pieces.join("") === printableJson(data, indent)).toBe(true);
    expect(pieces.every(({ length }) => length < 500_000)).toBe(true);
  });
  fc.assert(property, { seed: 16, numRuns: 100 });
});

test("--json prints a run that is longer than the longest string", async () => {
  const { dir } = await texts(14, 10_000_000);
  const child = spawn(process.execPath, [BIN, ...ALL, "--json"], { cwd: dir, env: {} });
  let [lineBytes, longest, tail] = [0, 0, ""];
  child.stdout.on("data", (chunk: Buffer) => {
    const end = chunk.indexOf("\n");
    longest = Math.max(longest, lineBytes + (end < 0 ? chunk.length : end));
    lineBytes = end < 0 ? lineBytes + chunk.length : chunk.length - chunk.lastIndexOf("\n") - 1;
    tail = (tail + chunk.subarray(-20)).slice(-20);
  });
  expect(await once(child, "close")).toEqual([0, null]);
  expect(longest).toBeGreaterThan(2 ** 29);
  expect(tail).toMatch(/"files":\[\]}\n$/);
}, 240_000);

test("a pipe gets long values shortened, and each printed command gives one whole", async () => {
  const { run } = await texts(2, 30_000);
  const ran = await run(ALL);
  const [, id] = /Run: (\w+)/.exec(ran.stdout);
  for (const { stdout, stderr } of [ran, await run(["runs", "show", id])]) {
    expect(stdout).not.toContain("END");
    expect(stderr.match(/A long value is shortened/g)).toHaveLength(1);
    const commands = [...stdout.matchAll(/To see all of it: replicate-agent (.*)/g)];
    expect(commands.length).toBeGreaterThanOrEqual(3);
    for (const [, command] of commands.slice(1)) {
      const whole = await run(command.replaceAll("'", "").split(" "));
      expect(whole.stdout).toContain(`${"x".repeat(29_997)}END`);
      expect(whole.stdout + whole.stderr).not.toContain("shortened");
    }
  }
  expect((await run(["runs", "show", id, "--step", "eech"])).stderr).toMatch(/no step "eech".*"each"/);
});

test("a file gets every value whole", async () => {
  const { dir, read } = await texts(2, 100_000);
  const file = openSync(join(dir, "log.txt"), "w");
  const child = spawn(process.execPath, [BIN, ...ALL], { cwd: dir, env: {}, stdio: ["ignore", file, file] });
  await once(child, "close");
  closeSync(file);
  expect(
    String(read("log.txt"))
      .match(/x+END/g)
      .map(({ length }) => length),
  ).toEqual(Array(4).fill(100_000));
});

test("a reader that is behind holds up no run, and then gets every event and all the text", async () => {
  const { start, json } = await texts(20, 100_000);
  const { child, done } = start([...ALL, "--json"]);
  child.stdout.pause();
  await expect
    .poll(() => json(["runs", "list"]), { timeout: 30_000 })
    .toMatchObject([{ status: "succeeded" }]);
  child.stdout.resume();
  const events = (await done).events();
  expect(events.filter(({ type }) => type === "step.succeeded")).toHaveLength(21);
  expect(events.at(-1).output.value.join("")).toHaveLength(2_000_000);
});

test("doctor says how much disk the state folder takes, and prune how much it frees", async () => {
  const { run, json } = await texts(1, 3_000_000);
  await run(ALL);
  const megabytes = async () => {
    const [, amount, unit] = /state: .*, which takes ([\d.]+) (kB|MB)/.exec((await run(["doctor"])).stdout);
    return Number(amount) / (unit === "kB" ? 1000 : 1);
  };
  const before = await megabytes();
  const prune = ["runs", "prune", "--older-than", "0"];
  expect((await run([...prune, "--dry-run"])).stdout).toMatch(/That would free about 3[\d.]* MB/);
  const { freedBytes } = await json(prune);
  expect(before - (await megabytes())).toBeCloseTo(freedBytes / 1e6, 0);
});
