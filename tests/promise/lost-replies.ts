import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { gate, PAINTER, WRITER } from "../support/world.js";
import { BATCH, clockMovedBy, define, type Open, printed, RUN, rows, runWith } from "./support.js";

const ONE = define([{ agent: PAINTER, with: { seed: 7 } }]);
const LOST = { route: "create", accepted: true, drop: true } as const;

export function lostReplyCases(open: Open) {
  describe("a create with no clear reply", () => {
    it("is bought once for each row, with the default search and a list that is 15 s behind", async () => {
      const { standIn, result, bought } = await open({
        files: { ...define([{ agent: PAINTER, estimated_cost: 0.04 }]), ...rows(25) },
        listDelayMs: 15_000,
        env: { REPLICATE_LIST_DELAY: "" },
      });
      standIn.inject({ route: "create", accepted: true, status: 504, times: Infinity });
      expect(await result([...BATCH, "--budget", "1"])).toMatchObject({ code: 0, cost: { usd: 1 } });
      expect(bought()).toBe(25);
    });

    it.each([
      ["under another name", { models: [imageModel(PAINTER, { shownAs: "internal/painter-v2" })] }],
      [
        "with its prompt cut in the list",
        { showInput: (input, route) => (route === "list" ? { prompt: "t" } : input) },
      ],
      [
        "with defaults and fields of the provider's own",
        { showInput: (input) => ({ ...input, aspect_ratio: "1:1", _trace: 1 }) },
      ],
    ])("is found %s", async (_, options) => {
      const { standIn, result, bought } = await open({ files: ONE, ...options });
      standIn.inject(LOST);
      expect([(await result(RUN)).code, bought()]).toEqual([0, 1]);
    });

    it("pauses if a field is not shown, until the user adopts the job", async () => {
      const { standIn, run, bought } = await open({ files: ONE, showInput: ({ prompt }) => ({ prompt }) });
      standIn.inject(LOST);
      const { code, stdout } = await run(RUN);
      const adopt = printed(stdout, /--adopt/);
      const resume = adopt.slice(0, 3);
      expect([code, adopt.at(-1), (await run(resume)).code, (await run(RUN)).code]).toEqual([
        3,
        standIn.predictions[0].id,
        3,
        3,
      ]);
      expect((await run([...resume, "--adopt", "nosuchjob"])).code).toBe(2);
      expect([(await run(adopt)).code, bought()]).toEqual([0, 1]);
      expect((await run([...resume, "--buy-again"])).stderr).toContain("nothing to buy again");
    });

    it("pauses if its prompt is only shown cut short, until the user buys it again", async () => {
      const { standIn, run, bought } = await open({
        files: ONE,
        showInput: (input) => ({ ...input, prompt: "a red…" }),
      });
      standIn.inject(LOST);
      const { stdout } = await run(runWith("a red fox"));
      expect([(await run(printed(stdout, /--buy-again/))).code, bought()]).toEqual([0, 2]);
    });

    it.each([120_000, -120_000])(
      "is found after a kill, when the clock has been moved by %i ms",
      async (ms) => {
        const { standIn, start, crash, result, bought } = await open({ files: ONE });
        standIn.inject({ route: "create", accepted: true, hang: true });
        const running = start(RUN);
        await standIn.waitFor(() => bought() === 1);
        await crash(running, clockMovedBy(ms));
        expect([(await result(RUN, { env: clockMovedBy(ms) })).code, bought()]).toEqual([0, 1]);
      },
    );

    it("never cancels a job that may be another program's", async () => {
      const { opened, open: finish } = gate();
      const { standIn, start, result, bought } = await open({
        files: define([{ agent: WRITER }]),
        models: [textModel(WRITER, { reply: () => opened.then(() => "late") })],
        env: { REPLICATE_LIST_DELAY: "" },
      });
      standIn.inject({ route: "create", status: 503 });
      const ours = start([...RUN, "--json"]);
      await standIn.waitFor(() => standIn.requests.some(({ route }) => route === "list"));
      const theirs = cli(RUN, { cwd: tempDir(define([{ agent: WRITER }])), env: standIn.env });
      await standIn.waitFor(() => standIn.requests.filter(({ route }) => route === "stream").length === 2);
      ours.child.kill("SIGINT");
      const { code, stdout, events } = await ours.done;
      expect([code, stdout]).toEqual([130, expect.stringContaining("was left running")]);
      const canceled = await start(["runs", "cancel", events()[0].run]).done;
      expect([canceled.code, canceled.stderr]).toEqual([0, expect.stringContaining("was left running")]);
      finish();
      expect([(await theirs).code, (await result(RUN)).code, bought()]).toEqual([0, 0, 1]);
    });
  });
}
