import { defineConfig } from "vitest/config";

const TIMEOUTS = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    globalSetup: "tests/cluster/support/global-setup.ts",
    maxWorkers: 2,
    projects: [
      { test: { name: "cluster", include: ["tests/cluster/*.test.ts"], ...TIMEOUTS, testTimeout: 600_000 } },
      {
        test: {
          name: "behaviours",
          include: [
            "packages/engine/test/{code-first,constructs,dag,reruns,router,sequence}.test.ts",
            "tests/durability/{creates,money,reuse,waiting}.test.ts",
            "tests/library/{inputs,replicate,states,tools}.test.ts",
            "tests/takes/{batches,rejections}.test.ts",
            "tests/batch/{edits,library}.test.ts",
          ],

          setupFiles: "tests/cluster/support/on-workers.ts",
          server: { deps: { external: [/packages\/[^/]+\/dist\//] } },
          ...TIMEOUTS,
        },
      },
    ],
  },
});
