import { expect, it } from "vitest";
import { animator, commandsIn, FILMS } from "../cli/film.js";
import { CLIENTS, finish, ONE_CLIENT, project, textIn } from "./support.js";

async function studio() {
  const clips = animator();
  const made = await project({ "flows.yaml": FILMS }, { durationMs: 0, models: [clips.model] });
  return { ...made, clips, bought: () => made.standIn.predictions.length };
}

it("runs_redo buys one picture and its clip, and a dry run or a mistake buys nothing", async () => {
  const { connect, bought, standIn } = await studio();
  const { call } = await connect(ONE_CLIENT);
  const { id, output } = (await call("film", { asks: false })).structuredContent;
  const step = "scenes[2]/picture";

  const dry = await call("runs_redo", { id, step, dryRun: true });
  expect(dry.structuredContent).toMatchObject({ status: "forecast", forecast: { usd: 0.54 } });
  for (const wrong of [{ id }, { id, step: "pictur" }, { id, step, set: "seed=7" }, { id: "other", step }]) {
    const { isError, structuredContent } = await call("runs_redo", wrong);
    expect([isError, structuredContent.status, structuredContent.next]).toEqual([true, "refused", undefined]);
  }
  expect(bought()).toBe(8);

  const redone = await call("runs_redo", { id, step, note: "at night", set: { seed: 7 } });
  expect([bought(), standIn.predictions[8].input]).toEqual([10, { prompt: "a fox\nat night", seed: 7 }]);
  expect(textIn(redone)).toContain("Redo scenes[2]/picture, take 2");
  const isKept = redone.structuredContent.output.map(({ sha256 }, at) => sha256 === output[at].sha256);
  expect(isKept).toEqual([true, true, false, true]);

  await call("runs_redo", { id, step, note: "at night", set: { seed: 7 } });
  expect(bought()).toBe(12);
});

it("a retry of a redo that got no answer buys no further take, even after a restart", async () => {
  const { connect, bought, clips, standIn, cli } = await studio();
  const first = await connect(ONE_CLIENT, { flags: ["--wait", "1"] });
  const { id } = (await finish(first, await first.call("film", { asks: false }))).structuredContent;
  const request = { id, step: "scenes[0]/picture" };
  const release = clips.hold();
  for (const reply of await Promise.all([1, 2].map(() => first.call("runs_redo", request))))
    expect(reply.structuredContent.next).toBe("runs_wait");
  expect((await first.call("runs_redo", { id, step: "scenes[1]/picture" })).structuredContent.status).toBe(
    "refused",
  );
  await standIn.waitFor(() => bought() === 10);
  await first.kill();
  release();
  expect((await cli("runs", "resume", id)).code).toBe(0);

  const second = await connect(ONE_CLIENT);
  expect((await second.call("runs_redo", request)).structuredContent.status).toBe("succeeded");
  expect(bought()).toBe(10);
});

it("following a reply's advice, again and again, buys only the takes that were asked for", async () => {
  const { connect, bought, cli, clips } = await studio();
  const { call } = await connect(ONE_CLIENT);
  /** Runs the printed commands with this verb, and calls the tool that is named. */
  const follow = async (reply, verb: string) => {
    const { id, next } = reply.structuredContent;
    const commands = commandsIn(textIn(reply)).filter((command) => command[1] === verb);
    let latest = reply;
    for (let round = 0; round < 3; round += 1) {
      for (const command of commands) await cli(...command);
      latest = await call(next, { id });
    }
    return latest;
  };
  const first = await call("approved", { topic: "a fox" });
  expect(textIn(first)).toMatch(/File: \S+\.png\npicture, take 1: acme\/painter, \$0\.04.*\nPrompt: "a fox"/);
  const second = await follow(first, "reject");
  await follow(first, "approve");
  expect(bought()).toBe(2);
  const done = (await follow(second, "approve")).structuredContent;
  expect((await follow(second, "reject")).structuredContent.output).toEqual(done.output);
  expect([done.status, bought()]).toEqual(["succeeded", 3]);

  clips.fail();
  const failed = await call("runs_redo", { id: done.id, step: "clip" });
  clips.mend();
  expect([(await follow(failed, "resume")).structuredContent.status, bought()]).toEqual(["succeeded", 5]);
}, 180_000);

it.each([ONE_CLIENT, CLIENTS.at(-1)])(
  "a form takes a note for the new take, and declining it buys none ($sdk)",
  async (kind) => {
    const { connect, standIn } = await studio();
    const answers = [
      { action: "accept", content: { approve: false, note: "at night" } },
      { action: "decline" },
      { action: "accept", content: { approve: true } },
    ];
    const { call } = await connect(kind, { onElicit: () => answers.shift() });
    const { id, status } = (await call("approved", { topic: "a fox" })).structuredContent;
    expect(status).toBe("paused");
    expect((await call("runs_resume", { id })).structuredContent.status).toBe("succeeded");
    expect(standIn.predictions.map(({ input }) => input.prompt)).toEqual([
      "a fox",
      "a fox\nat night",
      "move",
    ]);
  },
);
