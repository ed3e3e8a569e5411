import { expect, it } from "vitest";
import { RateLimiter } from "../src/replicate/rate-limiter.js";
import { resolveSettings } from "../src/replicate/settings.js";

it("lets a burst go at once, and never more than the limit in a minute", () => {
  const limit = new RateLimiter(3);
  const sentAt = [0, 0, 50_000, 50_000, 50_000, 50_000, 61_000, 500_000].map(
    (now) => now + limit.reserve(now),
  );
  expect(sentAt).toEqual([0, 0, 50_000, 62_000, 62_000, 112_000, 124_000, 500_000]);
});

it.each([
  [{ baseUrl: "" }, true],
  [{ baseUrl: "", rateLimits: false }, false],
  [{ baseUrl: "https://localhost.example" }, true],
  [{ baseUrl: "http://127.0.0.1:8080" }, false],
  [{ baseUrl: "http://localhost:8080" }, false],
  [{ baseUrl: "http://[::1]:8080" }, false],
  [{ baseUrl: "http://127.0.0.1:8080", rateLimits: true }, true],
])("with %j, keeping to the limits is %s", (options, expected) => {
  expect(resolveSettings({ token: "r8_test", ...options }).rateLimits).toBe(expected);
});
