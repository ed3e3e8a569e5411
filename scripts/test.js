import "./build.js";
import { tool } from "./run.js";

tool("@biomejs/biome/bin/biome", "check", "--error-on-warnings");
tool("typescript/bin/tsc", "-p", "tsconfig.json");
tool("typescript/bin/tsc", "-p", "packages/studio");
tool("vitest/vitest.mjs", "run", ...process.argv.slice(2));
