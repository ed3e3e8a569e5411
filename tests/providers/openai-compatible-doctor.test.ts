import { Validator } from "@cfworker/json-schema";
import { openaiCompatible } from "@replicate-agent/providers";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { listing, startChatServer, status } from "./chat-server.js";

afterEach(() => vi.unstubAllEnvs());

async function serverWith(models) {
  const server = await startChatServer({ models });
  onTestFinished(server.close);
  return server;
}

it("asks only for the list of models, with the key", async () => {
  const { baseUrl, requests } = await serverWith(listing(["a", "b"]));
  vi.stubEnv("LOCAL_KEY", "a-local-key");
  const provider = openaiCompatible({ baseUrl, apiKeyEnv: "LOCAL_KEY" });
  expect(await provider.doctor()).toBe(`${baseUrl} answered and lists 2 models; the key was not refused`);
  expect(requests).toMatchObject([{ url: "/v1/models", headers: { authorization: "Bearer a-local-key" } }]);
  expect(provider.keyVariable).toBe("LOCAL_KEY");
});

it("accepts a server with no list, and leaves a server alone when probe is false", async () => {
  const { baseUrl, requests } = await serverWith(status(404, "Not found"));
  expect(await openaiCompatible({ baseUrl, probe: false }).doctor()).toContain("was not tested");
  expect(requests).toEqual([]);
  expect(await openaiCompatible({ baseUrl }).doctor()).toContain("lists no models; no key was sent");
});

it.each([
  [401, "refused the key"],
  [403, "answered 403"],
  [503, "answered 503"],
])("fails for a %i", async (code, message) => {
  const { baseUrl } = await serverWith(status(code, "No"));
  await expect(openaiCompatible({ baseUrl, apiKey: "a-wrong-key" }).doctor()).rejects.toThrow(message);
});

it("fails for an unset variable, and for a server that is not there", async () => {
  const { baseUrl, close } = await serverWith(listing([]));
  await expect(openaiCompatible({ baseUrl, apiKeyEnv: "UNSET_KEY" }).doctor()).rejects.toThrow("UNSET_KEY");
  await close();
  await expect(openaiCompatible({ baseUrl }).doctor()).rejects.toThrow("ECONNREFUSED");
});

it("does not show a key that was put in place of its variable's name", () => {
  expect(
    openaiCompatible({ baseUrl: "http://127.0.0.1/v1", apiKeyEnv: "sk-by-mistake" }).keyVariable,
  ).toBeUndefined();
});

it.each([
  [{ base_url: "http://127.0.0.1/v1", api_key_env: "KEY", probe: false }, true],
  [{ api_key_env: "KEY" }, false],
  [{ base_url: "http://127.0.0.1/v1", api_key: "sk-1" }, false],
  [{ base_url: "http://127.0.0.1/v1", probe: "no" }, false],
])("has a settings schema for which %j is %s", (settings, valid) => {
  expect(new Validator(openaiCompatible.settingsSchema).validate(settings).valid).toBe(valid);
});
