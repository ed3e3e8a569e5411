import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { gate, modelWith, standInWith, URI, WRITER } from "../support/world.js";

const YAML = `workflows:
  - name: poster
    steps: [{ agent: acme/slow, with: { prompt: tea } }, { agent: ${WRITER}, with: { prompt: caption } }]`;

async function project(files = { "replicate-agent.yaml": YAML }) {
  const { opened, open } = gate();
  const draw = (_, { file }) => opened.then(() => file("picture.png", "pixels"));
  const standIn = await standInWith({
    models: [modelWith("acme/slow", { prompt: { type: "string" } }, draw, { output: URI })],
  });
  const options = { cwd: tempDir(files), env: standIn.env };
  const start = (...args) => {
    const started = startCli([...args, "--json"], options);
    onTestFinished(() => void started.child.kill("SIGKILL"));
    return started;
  };
  const polls = (index) =>
    standIn.requests.filter(({ path }) => path.endsWith(standIn.predictions[index]?.id)).length;
  /** Starts a run, and waits until its job is being polled. */
  const midRun = async () => {
    const index = standIn.predictions.length;
    const running = start("workflows", "run", "poster", "--input", JSON.stringify({ index }));
    await standIn.waitFor(() => polls(index) > 0 && running.events().length > 0);
    const kill = () => running.child.kill("SIGKILL") && running.done;
    return { id: running.events()[0].run, kill };
  };
  return { standIn, open, start, polls, midRun, cwd: options.cwd, run: (...args) => cli(args, options) };
}

test("saves the files of several runs, waits for a holder, starts nothing and reads no definitions", async () => {
  const { standIn, open, start, polls, midRun, cwd, run } = await project();
  const killed = await midRun();
  await killed.kill();
  const held = await midRun();
  writeFileSync(join(cwd, "replicate-agent.yaml"), "workflows: [");

  const before = polls(0);
  const collecting = start("runs", "collect", held.id, killed.id);
  await standIn.waitFor(() => polls(0) > before);
  await held.kill();
  open();
  const { code, stdout } = await collecting.done;
  expect([code, JSON.parse(stdout)]).toEqual([0, [held, killed].map(({ id }) => ({ id, open: 0 }))]);
  expect(standIn.predictions).toHaveLength(2);

  standIn.expire();
  writeFileSync(join(cwd, "replicate-agent.yaml"), YAML);
  const { steps } = (await run("runs", "resume", held.id, "--json")).events().at(-1);
  expect(readFileSync(steps[0].value.path, "utf8")).toBe("pixels");
  expect(standIn.predictions.map(({ model }) => model)).toEqual(["acme/slow", "acme/slow", WRITER]);
});

test("leaves the job running on Ctrl-C, and exits 3", async () => {
  const { standIn, start, polls, midRun } = await project();
  const { id, kill } = await midRun();
  await kill();
  const before = polls(0);
  const collecting = start("runs", "collect", id);
  await standIn.waitFor(() => polls(0) > before);
  collecting.child.kill("SIGINT");
  const { code, stdout } = await collecting.done;
  expect([code, JSON.parse(stdout)]).toEqual([3, [{ id, open: 1 }]]);
  expect(standIn.predictions[0].status).toBe("processing");
});

test("loads the definitions for a provider that they register", async () => {
  const { run } = await project({
    "flows.mjs": `import { agent, ProviderError, registerProvider } from "@replicate-agent/engine";
      registerProvider({
        name: "studio",
        describe: async (model) => ({ model }),
        start: async () => ({ id: "job-1" }),
        async wait() {
          if (process.argv.includes("collect")) return { status: "succeeded", output: "done" };
          throw new ProviderError("No answer.", { code: "unreachable" });
        },
        cancel: async () => ({ status: "canceled" }),
        recover: async () => undefined,
      });
      agent({ name: "writer", provider: "studio", model: "any" });`,
  });
  const flags = ["--workflows-file", "flows.mjs"];
  const { id } = (await run("agents", "run", "writer", "--input", '"tea"', "--json", ...flags))
    .events()
    .at(-1);
  expect(await run("runs", "collect", id)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('no provider named "studio"'),
  });
  expect(await run("runs", "collect", id, ...flags)).toMatchObject({
    code: 0,
    stdout: `Run ${id} has no jobs left to collect.\n`,
  });
  expect((await run("runs", "collect", id, "unknown")).code).toBe(2);
});
