import { defineConfig } from "vitest/config";

// These checks install from the registry and take minutes, so `npm test` leaves them out.
export default defineConfig({
  test: { include: ["tests/packaging/*.test.ts"], testTimeout: 600_000, maxWorkers: 2 },
});
