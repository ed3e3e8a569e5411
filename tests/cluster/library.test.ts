import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, inject, it } from "vitest";
import { cluster } from "./support/cluster.js";

const shouting = (mark) => ({
  "flows.mjs": `
    import { agent, file, pipeline } from "@replicate-agent/engine";
    agent({ name: 'shout', handler: text=>{ return text.path ? file(text.path) : text.toUpperCase()+"${mark}" } });
    pipeline({ name: "poster", steps: ["shout", { foreach: "[output] * 8", steps: ["shout"] }] });`,
});

/** Runs a program in the submitter's folder, with the packages installed. */
async function program({ cwd, env }, name) {
  symlinkSync(join(import.meta.dirname, "node_modules"), join(cwd, "node_modules"), "junction");
  const options = { cwd, env: { ...env, TEMPORAL_ADDRESS: inject("temporal") } };
  return (await promisify(execFile)(process.execPath, [name], options)).stdout;
}

it("runs the deployment page's program, whose functions the workers have loaded in another way", async () => {
  const page = readFileSync(join(import.meta.dirname, "../../docs/deployment.md"), "utf8");
  const [, code] = /^```js\n(.*?)^```$/ms.exec(page);
  const context = await cluster(shouting("!"), { files: { "main.mjs": code } });
  await context.twoWorkers({ flags: ["--workflows-file", "flows.mjs"] });
  expect(await program(context, "main.mjs")).toMatch(/^succeeded .*A JAZZ NIGHT!!/s);
});

it("keeps such a run to the workers whose functions are the first one's", async () => {
  const main = `
    import "./flows.mjs";
    import { createTemporalRuntime } from "@replicate-agent/temporal";
    const runtime = await createTemporalRuntime();
    console.log([...new Set((await runtime.run("poster", "tea")).output.value)].join());
    await runtime.store.close();`;
  const context = await cluster(shouting("!"), { files: { "main.mjs": main } });
  await Promise.all(
    ["!", "?"].map((mark) =>
      context.startWorker({ flags: ["--workflows-file", "flows.mjs"], own: shouting(mark) }),
    ),
  );
  expect(["TEA!!\n", "TEA??\n"]).toContain(await program(context, "main.mjs"));
});
