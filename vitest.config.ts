import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.ts", "tests/**/*.test.ts"],
    exclude: [...configDefaults.exclude, "tests/packaging/**", "tests/cluster/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most tests wait on processes and sockets, so several workers help even on a small machine.
    maxWorkers: 3,
  },
});
