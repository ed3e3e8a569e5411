// With arguments this is the CLI, in the same process so that it has the terminal, stdin and exit code to itself.
import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { root } from "./run.js";
import { deliverSignalsOnce } from "./signals.js";
import { build } from "./workspace.js";

const EXAMPLE = "workflows run content_creation_pipeline --workflows-file examples/content-pipeline.yaml";
const INPUT = '{"topic": "spring launch teaser"}';

if (process.argv.length > 2) {
  process.chdir(process.env.INIT_CWD ?? ".");
  if (wantsExamples())
    process.argv.push(...examples().flatMap((file) => ["--workflows-file", file]), "--offline");
} else {
  process.chdir(root);
  process.argv.push(...EXAMPLE.split(" "), "--input", INPUT, "--offline");
  process.on("exit", (code) => code === 0 && console.log(nextStep()));
}

process.argv[1] = join(root, "bin/replicate-agent.js");
build({ wantsTemporal: process.argv.some((word) => word.startsWith("--temporal")) });
deliverSignalsOnce();
await import("../bin/replicate-agent.js");

/** The studio has nothing else to show in the clone's own folder. */
function wantsExamples() {
  const namesFile = process.argv.some((word) => word.startsWith("--workflows-file"));
  const hasOwn = ["replicate-agent.yaml", "replicate-agent.config.ts"].some((file) => existsSync(file));
  return process.argv[2] === "studio" && relative(root, ".") === "" && !namesFile && !hasOwn;
}

function examples() {
  return readdirSync("examples")
    .filter((name) => /\.(yaml|ts)$/.test(name))
    .map((name) => join("examples", name));
}

function nextStep() {
  const input = process.platform === "win32" ? JSON.stringify(INPUT) : `'${INPUT}'`;
  return `
That run was offline, so its output is a placeholder. To run it on Replicate, which costs money, and save the
picture in out/, set REPLICATE_API_TOKEN and run this in ${root}

  npm start -- ${EXAMPLE} --input ${input} --out out`;
}
