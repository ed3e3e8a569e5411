import "./build.js";
import { tool } from "./run.js";

tool("vitest/vitest.mjs", "run", "--config", "tests/cluster/vitest.config.ts", ...process.argv.slice(2));
