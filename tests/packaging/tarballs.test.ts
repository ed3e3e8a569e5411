import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectWorkingCli } from "./installed-cli.js";
import {
  EXAMPLE,
  exampleStandIn,
  installed,
  libraries,
  project,
  ROOT,
  readJson,
  run,
  tarball,
} from "./support.js";

test("the CLI installs alone, with the licences of what it bundles", async () => {
  const dir = await project([tarball("replicate-agent")]);
  await expectWorkingCli(join(dir, "node_modules/.bin/replicate-agent"));

  const standInHost = new URL((await exampleStandIn()).url).host;
  expect(Object.keys(installed(dir)).filter((name) => name.includes("temporal"))).toEqual([]);
  await expect(
    run(dir, ["npx", "replicate-agent", "runs", "list", "--temporal", standInHost]),
  ).rejects.toThrow("npm install @replicate-agent/temporal");

  const notices = readFileSync(
    join(dir, "node_modules/replicate-agent/dist/THIRD-PARTY-NOTICES.txt"),
    "utf8",
  );
  for (const name of ["commander", "yaml", "zod"])
    expect(notices).toMatch(RegExp(`=== ${name} .*[^=]*Copyright`));
  expect(
    readFileSync(join(dir, "node_modules/replicate-agent/dist/studio/THIRD-PARTY-NOTICES.md"), "utf8"),
  ).toContain("react-dom");
});

test("dsl works alone", async () => {
  const dir = await project(libraries("dsl"), {
    "main.js": `
      import { SafeEvaluator } from "@replicate-agent/dsl";
      console.log(new SafeEvaluator().evaluate("str(sum([n * 2 for n in numbers]))", { numbers: [1, 2, 3] }));`,
  });
  expect(Object.keys(installed(dir))).toEqual(["@replicate-agent/dsl"]);
  expect(await run(dir, ["node", "main.js"])).toBe("12\n");
});

test("engine works with only core, dsl and tables, and brings nothing native", async () => {
  const dir = await project(libraries("core", "dsl", "tables", "engine"), {
    "flow.yaml": "workflows: [{ name: from_file, steps: [{ agent: shout, condition: len(input) > 1 }] }]",
    "main.js": `
      import { agent, createRuntime, loadWorkflowsFile, WorkflowBuilder } from "@replicate-agent/engine";
      agent({ name: "shout", handler: (text) => text.toUpperCase() });
      console.log((await new WorkflowBuilder("loud").then("shout").build().run("code")).output.value);
      await loadWorkflowsFile("flow.yaml");
      console.log((await createRuntime().run("from_file", "yaml")).output.value);`,
  });
  expect(await run(dir, ["node", "main.js"])).toBe("CODE\nYAML\n");

  const packages = Object.entries(installed(dir));
  expect(packages.map(([name]) => name).filter((name) => name.includes("replicate-agent"))).toEqual([
    "@replicate-agent/core",
    "@replicate-agent/dsl",
    "@replicate-agent/engine",
    "@replicate-agent/tables",
  ]);
  expect(packages.filter(([, { hasInstallScript }]) => hasInstallScript)).toEqual([]);
  const files = readdirSync(join(dir, "node_modules"), { recursive: true, encoding: "utf8" });
  expect(files.filter((file) => /\.(node|gyp|so|dylib|dll|exe)$/.test(file))).toEqual([]);
});

test("a program on engine and media resizes a picture", async () => {
  const dir = await project(libraries("core", "dsl", "tables", "engine", "media"), {
    "a.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10"/>',
    "main.js": `
      import { registerMediaTools } from "@replicate-agent/media";
      import { workflow } from "@replicate-agent/engine";
      registerMediaTools();
      const steps = [{ tool: "image.resize", with: { file: "a.svg", width: 8 } }];
      console.log((await workflow(steps).run({})).output.value.mediaType);`,
  });
  expect(await run(dir, ["node", "main.js"])).toBe("image/png\n");
});

test("a TypeScript program on engine, providers and store-sqlite compiles and runs", async () => {
  const nodeTypes = `@types/node@${readJson(ROOT, "node_modules/@types/node/package.json").version}`;
  const dir = await project(
    [...libraries("core", "dsl", "tables", "engine", "providers", "store-sqlite"), nodeTypes],
    {
      "flow.yaml": EXAMPLE,
      "main.ts": `
      import { createRuntime, listRuns, loadWorkflowsFile, type RunResult } from "@replicate-agent/engine";
      import { replicate } from "@replicate-agent/providers";
      import { openSqliteStore } from "@replicate-agent/store-sqlite";

      await loadWorkflowsFile("flow.yaml");
      const store = openSqliteStore("state");
      const runtime = createRuntime({ providers: [replicate()], store });
      const result: RunResult = await runtime.run("content_creation_pipeline", { topic: "tea" });
      console.log(result.status, String((await listRuns(store)).length));

      // @ts-expect-error A store is not a provider, unless the declarations have decayed to \`any\`.
      () => createRuntime({ providers: [store] });`,
    },
  );
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  await run(dir, ["node", tsc, "--strict", "--module", "nodenext", "--lib", "es2023", "main.ts"]);

  const standIn = await exampleStandIn();
  expect(await run(dir, ["node", "main.js"], standIn.env)).toBe("succeeded 1\n");
  expect(standIn.predictions).toHaveLength(3);
});
