import { replicate } from "@replicate-agent/providers";
import { expect, it } from "vitest";
import { fan } from "../support/chain.js";
import { WRITER, world } from "../support/world.js";

it("holds back the create that would pass the limit, and a cancel ends its wait with nothing bought", async () => {
  const { standIn, open, onEvent, events } = await world();
  const provider = replicate({ baseUrl: standIn.url, token: standIn.token, rateLimits: true });
  expect(provider.startsPerMinute).toBe(600);
  const runtime = open({ providers: [{ ...provider, startsPerMinute: 3 }] });
  const cancel = new AbortController();
  const running = runtime.run(fan(4, { modelId: WRITER }), "x", { signal: cancel.signal, onEvent });
  await standIn.waitFor(() => events.filter(({ type }) => type === "step.succeeded").length === 3);
  cancel.abort();
  expect([(await running).status, standIn.predictions.length]).toEqual(["canceled", 3]);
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
