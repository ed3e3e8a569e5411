import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request as forward } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, test } from "vitest";
import { serve } from "../providers/network.js";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { failsOnce, PIPELINE, project, RUN, resumeId } from "./support.js";

const linesOf = (variables) =>
  Object.entries(variables)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");

/** A project whose token and address are only in its `.env`. */
async function withEnvFile(options = {}, more = "") {
  const made = await project(options);
  writeFileSync(join(made.dir, ".env"), linesOf(made.standIn.env) + more);
  return { ...made, run: (args, others = {}) => cli(args, { cwd: made.dir, ...others }) };
}

/** What a module sees of the variables whose names start with `MY_`. */
async function variablesIn(content, env = {}) {
  const cwd = tempDir({
    ".env": content,
    "replicate-agent.config.ts": `import { tool } from "@replicate-agent/engine";
      tool({ name: "look" }, () => Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("MY_"))));`,
  });
  const { events, stderr } = await cli(["tools", "run", "look", "--json"], { cwd, env });
  return { variables: events().at(-1).output.value, stderr };
}

/** A proxy that sends every name to 127.0.0.1. */
const startProxy = () =>
  serve((request, response) => {
    const { port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const onward = forward({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });

describe(".env", () => {
  const TEXT =
    '# Keys\r\nMY_A=für\r\n\r\nexport MY_B = "two # words" # note\r\nMY_C=pass#word\r\nMY_D=C:\\new\\a.png ';
  const utf16 = Buffer.from(`\ufeff${TEXT}`, "utf16le");

  test.each([
    ["UTF-8", TEXT],
    ["UTF-8 with a byte order mark", `\ufeff${TEXT.replace("# Keys\r\n", "")}`],
    ["UTF-16, as PowerShell writes it", utf16],
  ])("is read in %s", async (_, content) => {
    expect(await variablesIn(content)).toEqual({
      variables: { MY_A: "für", MY_B: "two # words", MY_C: "pass#word", MY_D: "C:\\new\\a.png" },
      stderr: "",
    });
  });

  test("never overrides the environment", async () => {
    const { variables } = await variablesIn("MY_A=file\nMY_B=file\nMY_C=file", { MY_A: "own", MY_B: "" });
    expect(variables).toEqual({ MY_A: "own", MY_B: "", MY_C: "file" });
  });

  test("names each line that it cannot read, without its value", async () => {
    const content = Buffer.from('# für\nMY_A=hüter\nset MY_B=hunter\nMY_C="a\nb"\n', "latin1");
    const { variables, stderr } = await variablesIn(content);
    expect(variables).toEqual({ MY_C: "a\nb" });
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringMatching(/\.env:2: MY_A is not set.*UTF-8\.$/),
      expect.stringMatching(/\.env:3: this line is not read\. Write it as NAME=value\.$/),
    ]);
  });

  test("may be a folder, as a Python environment is", async () => {
    const { run } = await project({ files: { ".env/pyvenv.cfg": "" } });
    expect(await run(RUN)).toMatchObject({ code: 0, stderr: "" });
  });

  test("gives the token and secrets, which are neither shown nor stored", async () => {
    const yaml = PIPELINE.replace(
      "input_map: { prompt: topic }",
      'with: { prompt: "${{ secrets.SHOP }} ${{ topic }}" }',
    );
    const secret = "shop-4f9a8c7d2e1b";
    const { run, standIn, dir } = await withEnvFile(
      { files: { "replicate-agent.yaml": yaml } },
      `SHOP=${secret}`,
    );
    const input = JSON.stringify({ topic: standIn.token });
    const args = [
      "workflows",
      "run",
      "poster",
      "--input",
      input,
      "--workflows-file",
      join(dir, "replicate-agent.yaml"),
    ];
    const { code, stdout, stderr } = await run([...args, "--json"], { cwd: tempDir() });
    expect(code, stderr).toBe(0);
    expect(standIn.predictions[0].input.prompt).toBe(`${secret} ${standIn.token}`);
    const stored = readdirSync(join(dir, ".replicate-agent"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
    for (const hidden of [secret, standIn.token])
      expect([stdout, stderr, ...stored].join()).not.toContain(hidden);
  });

  test.each([
    ["definitions", RUN],
    ["no definitions", ["agents", "run", "acme/critic", "--input", '"a fox"']],
  ])("of a run with %s is what a resume from another project reads", async (kind, args) => {
    const { run, dir } = await withEnvFile({ models: [textModel("acme/critic", { reply: failsOnce })] });
    if (kind === "no definitions") rmSync(join(dir, "replicate-agent.yaml"));
    const id = resumeId((await run(args)).stdout);
    const cwd = tempDir({ ".env": "REPLICATE_API_TOKEN=r8_of_another_account" });
    const resumed = await run(["runs", "resume", id, "--state-dir", join(dir, ".replicate-agent")], { cwd });
    expect(resumed).toMatchObject({ code: 0, stdout: expect.stringContaining("A second try") });
  });

  test("gives the proxy, which doctor names without its password", async () => {
    const [proxy, { run, standIn, dir }] = await Promise.all([startProxy(), withEnvFile()]);
    const file = join(dir, ".env");
    const REPLICATE_BASE_URL = standIn.url.replace("127.0.0.1", "api.test");
    const HTTP_PROXY = `http://me:hunter22@127.0.0.1:${proxy.port}`;
    writeFileSync(file, linesOf({ ...standIn.env, REPLICATE_BASE_URL, HTTP_PROXY, no_proxy: "api.test" }));
    const { stdout } = await run(["doctor", "--json"], { env: { NO_PROXY: "other.test" } });
    const [, token, used] = JSON.parse(stdout).checks;
    expect(token.message.replace(/for \S+/, "for NAME")).toBe(`accepted for NAME (from ${file})`);
    expect(used.message).toBe(
      `HTTP_PROXY is ${proxy.url}, from ${file}; NO_PROXY is other.test, from the environment`,
    );
    expect(proxy.requests.map(({ headers }) => headers["proxy-authorization"])).toEqual([
      `Basic ${btoa("me:hunter22")}`,
    ]);
  });

  test("gives the proxy for an MCP server's requests", async () => {
    const [proxy, server] = await Promise.all([
      startProxy(),
      serve((_, response) => response.writeHead(500).end("reached")),
    ]);
    const yaml = `mcp_servers: { shop: { url: "http://mcp.test:${server.port}/mcp" } }
agents: [{ id: clerk, model: acme/writer, mcp_servers: [shop] }]`;
    const { run } = await withEnvFile({ files: { "replicate-agent.yaml": yaml } }, `HTTP_PROXY=${proxy.url}`);
    const { stdout, stderr } = await run(["agents", "run", "clerk", "--input", '"hi"']);
    expect(stdout + stderr).toContain("reached");
    expect(proxy.requests[0].url).toBe(`http://mcp.test:${server.port}/mcp`);
  });
});

test("a worker's module sees the .env beside it, and zod", () => {
  const dir = tempDir({
    ".env": "MY_A=tea",
    // It throws, so the worker ends before it looks for a server.
    "flows.mjs": 'import * as z from "zod"; throw new Error("saw " + z.string().parse(process.env.MY_A));',
  });
  const worker = fileURLToPath(new URL("../../apps/worker/dist/main.js", import.meta.url));
  const args = [worker, "--files", dir, "--workflows-file", join(dir, "flows.mjs")];
  const { stderr } = spawnSync(process.execPath, args, { cwd: tempDir(), env: {}, encoding: "utf8" });
  expect(stderr).toContain("saw tea");
});

test("doctor says where a refused token came from, and shows no password of a mistyped proxy", async () => {
  const { run } = await withEnvFile();
  const env = { REPLICATE_API_TOKEN: "r8_stale_token", HTTPS_PROXY: "http://me:1234/5678@proxy.test" };
  const { code, stdout } = await run(["doctor"], { env });
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ token: .*\(from the environment\)/);
  expect(stdout).toContain("✗ proxy: HTTPS_PROXY, from the environment, is not a proxy's URL.");
  expect(stdout).not.toMatch(/r8_stale|1234/);
});

test.each([
  [undefined, ".env\n"],
  ["out\r\n.env.local", "out\r\n.env.local\r\n.env\r\n"],
  ["/.env\n", "/.env\n"],
])("init makes git ignore .env, where .gitignore is %j", async (before, after) => {
  const cwd = tempDir(before === undefined ? {} : { ".gitignore": before });
  execFileSync("git", ["init", "-q"], { cwd });
  await cli(["init"], { cwd });
  expect(readFileSync(join(cwd, ".gitignore"), "utf8")).toBe(after);
  expect(execFileSync("git", ["check-ignore", ".env"], { cwd, encoding: "utf8" })).toBe(".env\n");
});
