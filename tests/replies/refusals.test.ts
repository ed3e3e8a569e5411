import { textModel } from "@replicate-agent/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { world } from "../support/world.js";

const MODEL = "acme/model";

/** Gives a function that asks a model to fail for a reason, or with "ok" to succeed, and gives the error. */
async function failing() {
  const reply = ({ prompt }) => (prompt === "ok" ? "Fine." : Promise.reject(new Error(prompt)));
  const { runtime } = await world({ models: [textModel(MODEL, { reply })] });
  return async (reason) => (await runtime.runAgent(MODEL, reason)).error;
}

it("tells a safety filter's refusal from a model's own failure", async () => {
  const ask = await failing();
  const refusals = [
    "All generated images contained NSFW content.",
    "The input or output was flagged as sensitive.",
    "Your request was rejected by the safety system.",
    "This prompt violates our content policy.",
  ];
  for (const reason of refusals) expect((await ask(reason)).declined, reason).toBe(true);
  for (const reason of ["CUDA error: device-side assert", "Could not load safety_checker weights"])
    expect((await ask(reason)).declined, reason).toBeUndefined();
});

it("lets another step try a failing model if the trial was refused", async () => {
  const ask = await failing();
  for (let count = 0; count < 5; count += 1) await ask("CUDA error");
  expect((await ask("ok")).code).toBe("circuit_open");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await ask("NSFW content detected")).declined).toBe(true);
  expect(await ask("ok")).toBeUndefined();
});
