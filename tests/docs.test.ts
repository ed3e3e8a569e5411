import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { imageModel, recordedFalModel, recordedModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { falStandInWith, sampleEndpoints } from "./fal/support.js";
import { BIN, cli } from "./support/cli.js";
import { FIXTURES, sampleModels } from "./support/fixtures.js";
import { tempDir } from "./support/temp.js";
import { standInWith } from "./support/world.js";

const ROOT = join(import.meta.dirname, "..");
const inFolder = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const read = (path) => readFileSync(join(ROOT, path), "utf8");

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "examples/README.md",
  ...inFolder("docs").filter((path) => path.endsWith(".md")),
  ...[...inFolder("packages"), ...inFolder("apps")].map((folder) => `${folder}/README.md`),
];

const blocks = (language) =>
  pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(([, code], n) => [
      `${page} #${n + 1}`,
      code,
    ]),
  );

/** The real schemas where they are at hand, and otherwise look-alikes of the models that the docs use most. */
const models = () =>
  FIXTURES
    ? sampleModels().map((entry) => recordedModel(entry))
    : [
        ...["meta/meta-llama-3-70b-instruct", "meta/meta-llama-3.1-405b-instruct"].map((name) =>
          textModel(name),
        ),
        imageModel("black-forest-labs/flux-1.1-pro"),
      ];

it.each(blocks("ts"))("runs the code in %s", async (_, code) => {
  const standIn = await standInWith({ models: models() });
  const cwd = tempDir({ "example.mjs": code });
  symlinkSync(join(import.meta.dirname, "node_modules"), join(cwd, "node_modules"), "junction");
  const { stdout } = await promisify(execFile)(process.execPath, ["example.mjs"], { cwd, env: standIn.env });
  // A comment after a console.log says what it prints, unless it describes it, starting with "the".
  const promised = [...code.matchAll(/^console\.log\(.*\); \/\/ (?!the )(.*)$/gm)].map(([, text]) => text);
  const squeeze = (text) => text.replaceAll(/[\s"']/g, "");
  for (const text of promised) expect(squeeze(stdout)).toContain(squeeze(text));
});

it.each(blocks("yaml"))("checks the YAML in %s", async (_, yaml) => {
  const standIn = await standInWith({ models: models() });
  const fal = await falStandInWith({ models: sampleEndpoints().map((entry) => recordedFalModel(entry)) });
  const options = { cwd: tempDir({ "replicate-agent.yaml": yaml }), env: { ...standIn.env, ...fal.env } };
  const command = /^(workflows|edges):/m.test(yaml) ? ["workflows", "check"] : ["agents", "list"];
  expect(await cli([...command, ...(FIXTURES ? [] : ["--offline"])], options)).toMatchObject({
    code: 0,
    stderr: "",
  });
});

/** Runs a line in a shell in which `replicate-agent` is the built CLI, and gives all that a terminal would show. */
function shell(line, options) {
  const script = `exec 2>&1\n${line.replace(/^replicate-agent /, '"$0" "$1" ')}`;
  return new Promise<string>((resolve) => {
    // The guide also shows a command that pauses, so the exit code is not an error here.
    execFile("sh", ["-c", script, process.execPath, BIN], options, (_, stdout) => resolve(stdout));
  });
}

it.skipIf(process.platform === "win32")("prints what the getting-started guide shows", async () => {
  // The stand-in accepts the guide's own token, so the commands must find it in the guide's .env.
  const standIn = await standInWith({
    token: "r8_...",
    models: [textModel("meta/meta-llama-3-70b-instruct"), imageModel("black-forest-labs/flux-1.1-pro")],
  });
  const options = { cwd: tempDir(), env: { PATH: process.env.PATH, REPLICATE_BASE_URL: standIn.url } };

  // A console block is commands with their output. Any other block is the file named just before it.
  const guide = read("docs/getting-started.md");
  for (const [, file, language, text] of guide.matchAll(/(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```$/gms)) {
    if (language !== "console") {
      writeFileSync(join(options.cwd, file), text);
      continue;
    }
    for (const session of text.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = session.split("\n");
      const printed = await shell(command, options);
      expect(printed.replaceAll(/[\uFEFF\r]/g, ""), command).toBe(shown.join("\n"));
    }
  }
  // The guide ends by counting three texts and five pictures.
  expect(standIn.predictions).toHaveLength(8);
});

it("lists every page in the README", () => {
  const readme = read("README.md");
  expect(pages.filter((page) => page.startsWith("docs/") && !readme.includes(`](${page})`))).toEqual([]);
});

it.each(pages)("has no dead link in %s", (page) => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const prose = read(page).replaceAll(/```.*?```|`[^`\n]*`/gs, "");
  const dead = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

// The examples that use the media tools need real media, and are run in media/examples.test.ts.
const examples = inFolder("examples").filter(
  (path) => /\.(yaml|ts)$/.test(path) && !/tool: (media|image)\./.test(read(path)),
);

describe.each(examples)("%s", (path) => {
  const [, name, input] = /workflows run (\S+) .*--input '(.*)'/.exec(read(path));
  const command = (verb) => [
    "workflows",
    verb,
    name,
    "--workflows-file",
    join(ROOT, path),
    "--input",
    input,
    "--json",
  ];

  /** Runs it to its end, approving whatever it waits for and picking the first choice. */
  async function complete(flags, env = {}) {
    const options = { cwd: tempDir(), env };
    const common = ["--state-dir", "state", "--json"];
    let result = (await cli([...command("run"), ...flags, ...common], options)).events().at(-1);
    while (result.approvals) {
      const [{ step, choices }] = result.approvals;
      const answer = ["runs", "approve", result.id, "--step", step, ...(choices ? ["--pick", "1"] : [])];
      result = (await cli([...answer, ...common], options)).events().at(-1);
    }
    return result;
  }

  it("runs offline with the command in its first comment", async () => {
    expect(await complete(["--offline"])).toMatchObject({ status: "succeeded" });
  });

  it.skipIf(!FIXTURES)("runs against the recorded models", async () => {
    const standIn = await standInWith({ models: models() });
    // The recorded prose answers no request for JSON, so those get what the examples' schemas ask for.
    const llama = sampleModels().find(({ name }) => name === "meta-llama-3.1-405b-instruct");
    const json = JSON.stringify({
      score: 0.5,
      verdict: "publish",
      advice: "Shorter.",
    });
    standIn.addModel(
      recordedModel(llama, {
        run: ({ prompt }) => (prompt.includes("JSON Schema") ? [json] : llama.default_example.output),
      }),
    );
    expect(await complete([], standIn.env)).toMatchObject({ status: "succeeded" });
  });

  it.skipIf(!FIXTURES)("passes the check against the models' real schemas, with no warning", async () => {
    const standIn = await standInWith({ models: models() });
    const { stdout } = await cli(command("check"), { cwd: tempDir(), env: standIn.env });
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, warnings: [] });
  });
});

it("names only files that exist in the architecture page", () => {
  const paths = [...read("docs/architecture.md").matchAll(/`((?:[\w-]+\/)+[\w-]+\.ts)`/g)].map(
    ([, path]) => path,
  );
  expect(paths.length).toBeGreaterThan(20);
  const isThere = (path) =>
    ["", "packages/engine/src"].some((folder) => existsSync(join(ROOT, folder, path)));
  expect(paths.filter((path) => !isThere(path))).toEqual([]);
});
