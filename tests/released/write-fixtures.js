// Usage: node tests/released/write-fixtures.js CHECKOUT
// Writes each folder of format-1/ that is missing, with the built checkout of the released commit.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { models } from "./models.js";
import { projectFiles } from "./project.js";

const RELEASE = "8ecc858";
/** Stored data names the folder in which it was written, so this one says nothing of the machine. */
const ROOT = "/tmp/replicate-agent-format-1";
const PROJECT = join(ROOT, "project");

assert(process.argv[2], `Give the path of a built checkout of ${RELEASE}.`);
const checkout = resolve(process.argv[2]);
const git = (...args) => execFileSync("git", ["-C", checkout, ...args], { encoding: "utf8" });
assert(git("rev-parse", "HEAD").startsWith(RELEASE), `${checkout} is not at ${RELEASE}.`);
assert.equal(git("status", "--porcelain"), "", `${checkout} has changes.`);
const fromRelease = (path) => import(pathToFileURL(join(checkout, path)).href);
const { startStandIn } = await fromRelease("packages/testing/dist/index.js");

await write("embedded", async ({ standIn, run, kill, batch }) => {
  await run("finished", 0, "poster", { topic: "tea", style: "ink" }, "--checkpoint-dir", "points/finished");
  await run("cached", 0, "restyle", { topic: "cups", photo: "photo.png" });
  await run("pick", 3, "gallery", { styles: ["ink", "oil", "chalk"] });
  await run("loop", 1, "polish", { topic: "tea", notes: ["cut", "warm", "broken", "end"] });
  await run("files", 1, "retouch", { photo: "photo.png", style: "broken" });
  await run("secret", 1, "private", { topic: "tea", style: "broken", api_key: "the-first-key-0123456789" });
  await run("token", 1, "coin", { token: "ETH", style: "broken" }, "--checkpoint-dir", "points/token");
  await batch("poster", "plain.csv", "plain", "--key", "sku", "--budget", "1");
  await batch("poster", "windows-1252.csv", "windows-1252");
  await batch("poster", "workbook.xlsx", "workbook", "--key", "sku");
  await batch("coin", "coins.csv", "coins-by-key", "--key", "sku");
  await batch("coin", "coins.csv", "coins-by-content");
  await kill("inFlight", "poster", { topic: "jazz", style: "slow" }, "--checkpoint-dir", "points/killed");
  await kill("handler", "report", { topic: "tea" });
  await kill("tokenInFlight", "coin", { token: "ETH", style: "slow" });
  standIn.inject({ route: "create", skip: 1, accepted: true, hang: true });
  await kill("lostCreate", "poster", { topic: "folk", style: "slow unanswered" });
});

await write("cluster", async ({ standIn, flags, defer, run, batch }) => {
  const { startTemporal } = await fromRelease("tests/cluster/support/server.js");
  const temporal = await startTemporal();
  defer(temporal.kill);
  flags.push("--temporal", temporal.address);
  const worker = start("apps/worker/dist/main.js", [...flags, "--files", join(ROOT, "shared")], standIn.env);
  defer(() => {
    worker.child.kill("SIGTERM");
    return worker.closed;
  });
  await Promise.race([once(worker.child.stdout, "data"), worker.closed]);
  await run("finished", 0, "poster", { topic: "tea", style: "ink" });
  await run("cached", 0, "restyle", { topic: "cups", photo: "photo.png" });
  await run("pick", 3, "gallery", { styles: ["ink", "oil", "chalk"] });
  await run("files", 1, "retouch", { photo: "photo.png", style: "broken" });
  await run("token", 1, "coin", { token: "ETH", style: "broken" });
  // An entry of over 8,000 characters has a file of its own.
  await run("large", 1, "poster", { topic: "tea", style: "broken", notes: "tea ".repeat(2001) });
  await batch("poster", "plain.csv", "plain", "--key", "sku", "--budget", "1");
});

/** Has `fill` use the released CLI in a new project, and keeps all that it left, with a manifest for the tests. */
async function write(name, fill) {
  const target = fileURLToPath(new URL(`format-1/${name}`, import.meta.url));
  if (existsSync(target)) return console.log(`Left format-1/${name} as it is.`);
  mkdirSync(ROOT);
  const standIn = await startStandIn({ models: models("old", misbehave) });
  const cleanUps = [() => rmSync(ROOT, { recursive: true }), () => standIn.close()];
  try {
    for (const [path, content] of Object.entries(await projectFiles())) {
      mkdirSync(dirname(join(PROJECT, path)), { recursive: true });
      writeFileSync(join(PROJECT, path), content);
    }
    const user = releasedCli(standIn);
    await fill({ ...user, standIn, defer: (cleanUp) => cleanUps.push(cleanUp) });
    const manifest = {
      root: ROOT,
      origin: standIn.url,
      runs: user.runs,
      inFlight: await inFlight(standIn),
      list: await user.json("runs", "list"),
      costs: await user.json("runs", "costs"),
      shown: {},
    };
    for (const id of Object.values(user.runs)) manifest.shown[id] = await user.json("runs", "show", id);
    writeFileSync(join(ROOT, "manifest.json"), `${JSON.stringify(manifest)}\n`);
    // Under its own name, this file would keep the state folder out of git.
    const ignore = join(PROJECT, ".replicate-agent/.gitignore");
    if (existsSync(ignore)) renameSync(ignore, `${ignore}.stored`);
    cpSync(ROOT, target, { recursive: true });
    console.log(`Wrote format-1/${name}, with ${standIn.predictions.length} predictions.`);
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

function misbehave(prompt) {
  if (prompt.startsWith("broken")) throw new Error("The model broke.");
  if (prompt.startsWith("slow")) return new Promise(() => {});
}

/** The predictions that are still running, as the API shows them. */
function inFlight({ predictions, url, token }) {
  const headers = { authorization: `Bearer ${token}` };
  const read = async ({ id }) => (await fetch(`${url}/v1/predictions/${id}`, { headers })).json();
  return Promise.all(predictions.filter(({ status }) => status === "processing").map(read));
}

/** Commands of the released CLI. `runs` gathers the ids of runs by name, and `flags` go with every command. */
function releasedCli(standIn) {
  const runs = {};
  const flags = [];
  const cli = (...args) => start("bin/replicate-agent.js", [...args, ...flags, "--json"], standIn.env);
  const startRun = (workflow, input, more) =>
    cli("workflows", "run", workflow, "--input", JSON.stringify(input), ...more);
  const ending = async ({ closed, output }, expected) => {
    const [code, signal] = await closed;
    assert.equal(code ?? signal, expected, output.stdout + output.stderr);
    return output.stdout;
  };
  const idIn = (events) => JSON.parse(events.split("\n")[0]).run;
  return {
    runs,
    flags,
    json: async (...args) => JSON.parse(await ending(cli(...args), 0)),
    async run(name, code, workflow, input, ...more) {
      runs[name] = idIn(await ending(startRun(workflow, input, more), code));
    },
    /** Kills the run once it asks after its slow prediction, or has one whose create will never be answered. */
    async kill(name, workflow, input, ...more) {
      const before = standIn.predictions.length;
      const running = startRun(workflow, input, more);
      const isAwaited = ({ id, input: { prompt } }) =>
        prompt.startsWith("slow") &&
        (prompt.includes("unanswered") || standIn.requests.some(({ path }) => path.endsWith(id)));
      await standIn
        .waitFor(() => standIn.predictions.slice(before).some(isAwaited))
        .finally(() => running.child.kill("SIGKILL"));
      runs[name] = idIn(await ending(running, "SIGKILL"));
    },
    batch: (workflow, rows, out, ...more) =>
      ending(
        cli("workflows", "batch", workflow, "--input", `rows/${rows}`, "--out", `out/${out}`, ...more),
        1,
      ),
  };
}

function start(program, args, env) {
  const options = { cwd: PROJECT, env: { PATH: process.env.PATH, ...env } };
  const child = spawn(process.execPath, [join(checkout, program), ...args], options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return { child, output, closed: once(child, "close") };
}
