import { replicate } from "@replicate-agent/providers";
import { expect, it, vi } from "vitest";
import { WRITER, world } from "../support/world.js";

it("holds back the 601st create of a minute, and a cancel ends its wait with nothing bought", async () => {
  const { standIn, open } = await world();
  const provider = replicate({ baseUrl: standIn.url, token: standIn.token, rateLimits: true });
  const { signal } = new AbortController();
  for (let n = 0; n < 599; n += 1) await provider.prepare({ model: WRITER, input: {} }, { signal });
  const prepare = vi.spyOn(provider, "prepare");
  const runtime = open({ providers: [provider] });
  expect((await runtime.runAgent(WRITER, "The last that fits")).status).toBe("succeeded");

  const cancel = new AbortController();
  const held = runtime.runAgent(WRITER, "One too many", { signal: cancel.signal });
  await standIn.waitFor(() => prepare.mock.calls.length === 2);
  cancel.abort();
  expect((await held).status).toBe("canceled");
  expect(prepare.mock.settledResults.map(({ type }) => type)).toEqual(["fulfilled", "rejected"]);
  expect(standIn.predictions).toHaveLength(1);
});

it("holds back the 3,001st other request, but not a cancel", async () => {
  const { standIn } = await world({ durationMs: 600_000 });
  const provider = replicate({ baseUrl: standIn.url, token: standIn.token, rateLimits: true });
  const handle = await provider.start({ model: WRITER, input: { prompt: "Hi" } });

  for (let sent = 0; sent < 3000; sent += 50)
    await Promise.all(Array.from({ length: 50 }, () => provider.account()));

  await expect(provider.wait(handle, { signal: AbortSignal.timeout(500) })).rejects.toThrow();
  expect(standIn.requests.filter(({ route }) => route === "get")).toEqual([]);
  expect((await provider.cancel(handle)).status).toBe("canceled");
});
