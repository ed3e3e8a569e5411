import { expect, it } from "vitest";
import { admitStart } from "../src/scheduler.js";

it("lets a burst start at once, never more than the limit in a minute, and nothing while the provider says to wait", () => {
  const window = { starts: [], notBefore: 0 };
  const waits = (...times) => times.map((now) => admitStart(window, now, 3));
  expect(waits(0, 0, 50_000, 50_000, 62_000, 62_000, 62_000)).toEqual([0, 0, 0, 12_000, 0, 0, 50_000]);
  window.notBefore = 500_000;
  expect(waits(499_000, 500_000)).toEqual([1000, 0]);
});
