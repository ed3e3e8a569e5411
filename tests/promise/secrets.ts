import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { failsOnce } from "../cli/support.js";
import { CRITIC, modelWith, WRITER } from "../support/world.js";
import { BATCH, define, type Open, printed, RUN, rows, runWith, textUnder } from "./support.js";

const TEXT = { type: "string" };
const COIN = "acme/coin";
const coin = () =>
  modelWith(COIN, { token: TEXT }, ({ token }) => ({ ETH: "ETHEREUM" })[token] ?? `about ${token}`);
const GATED = "acme/gated";
const gated = () => modelWith(GATED, { prompt: TEXT, hf_token: TEXT, source: TEXT }, () => "done");

export function secretCases(open: Open) {
  describe("secrets", () => {
    it("do not include a column named token that holds ordinary data", async () => {
      const { result, read, bought } = await open({
        files: { ...define([{ agent: COIN }]), "rows.csv": "token\nETH\nBTC" },
        models: [coin()],
      });
      await result(BATCH);
      expect(read("out/results.csv")).toMatch(/^ETH,.*,ETHEREUM\r\nBTC,.*,about BTC\r$/m);
      const answerTo = async (token) => (await result([...runWith({ token }), "--cache"])).output.value;
      expect([await answerTo("DOGECOIN"), await answerTo("BTC"), bought()]).toEqual([
        "about DOGECOIN",
        "about BTC",
        3,
      ]);
    });

    it("are nowhere in the store, the report, the results or the output", async () => {
      const code = `tool({ name: "leak" }, (input) => ({
        said: "token " + process.env.REPLICATE_API_TOKEN,
        link: "https://example.com/?key=" + encodeURIComponent(input.creds.api_key),
        database: "postgres://app:made-by-tool@db.example.com/shop",
        input,
      }));`;
      const row = {
        creds: { api_key: "nested/key+with signs" },
        githubToken: "ghp_0123456789abcdef",
        url: "https://ann:pw@example.com/a",
        "DB Password": "fox",
      };
      const { standIn, run, json, dir, stateDir, write, read } = await open({
        files: define([{ tool: "leak" }], { code }),
      });
      write("rows.jsonl", JSON.stringify(row));
      const outputs = [
        await run([...BATCH.with(4, "rows.jsonl"), "--json"]),
        await run([...runWith(row), "--json"]),
        await run(runWith(row)),
      ];
      for (const { id } of await json(["runs", "list"]))
        outputs.push(
          await run(["runs", "show", id, "--json"]),
          await run(["runs", "report", id, "--out", "out"]),
        );
      expect(outputs.map(({ code }) => code)).toEqual(outputs.map(() => 0));
      const everything = [
        textUnder(stateDir),
        textUnder(join(dir, "out")),
        ...outputs.map(({ stdout, stderr }) => stdout + stderr),
      ].join();
      const secrets = [
        standIn.token,
        "nested/key",
        "nested%2Fkey",
        "ghp_0123",
        ":pw@",
        "made-by-tool",
        '"fox"',
        ",fox,",
      ];
      expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
      expect(read("out/results.csv")).toContain("https://ann:[secret]@example.com/a");
    });

    it("that a step gives are masked when shown or exported, and still reach the next step after a resume", async () => {
      const code = `tool({ name: "login" }, () => ({ access_token: "session-0123456789" }));`;
      const steps = [
        { tool: "login" },
        { approval: "Go?" },
        { agent: GATED, with: { prompt: "p", hf_token: "${{ access_token }}" } },
        { value: "steps.login.output.access_token" },
      ];
      const { run, json, inputs, dir } = await open({
        files: { ...define(steps, { code }), ...rows(1) },
        models: [gated()],
      });
      await run(BATCH);
      const [{ id }] = await json(["runs", "list"]);
      const shown = [
        await run(["runs", "approve", id, "--json"]),
        await run(["runs", "show", id, "--json"]),
        await run(BATCH),
      ];
      expect([shown.at(-1).code, inputs()]).toEqual([0, [{ prompt: "p", hf_token: "session-0123456789" }]]);
      expect(shown.map(({ stdout }) => stdout) + textUnder(join(dir, "out"))).not.toContain("session-0123");
    });

    it("in a tool's URL make nothing run again, and are asked for only by a step that needs them", async () => {
      const code = `tool({ name: "page" }, () => "At " + Date.now() + ", use postgres://user:pass@localhost/db");`;
      const steps = [
        { tool: "page" },
        { agent: WRITER },
        { approval: "Go?" },
        { agent: CRITIC, with: { prompt: "${{ steps.page.output }}" } },
      ];
      const { run, inputs, bought } = await open({ files: define(steps, { code }) });
      const stopped = await run(printed((await run(RUN)).stdout, /approve/));
      expect([stopped.code, stopped.stderr, bought()]).toEqual([
        3,
        expect.stringContaining("step page held a secret"),
        1,
      ]);
      await run(printed(stopped.stdout, /--buy-again/));
      expect(inputs().map(({ prompt }) => prompt)).toEqual(
        inputs().map(() => expect.stringContaining(":pass@")),
      );
      expect(bought()).toBeGreaterThan(1);
    });

    it("that a model repeats, or that a handler sends, can change without buying anything again", async () => {
      const echo = modelWith(GATED, { prompt: TEXT, hf_token: TEXT }, ({ hf_token }) => `used ${hf_token}`);
      const code = `agent({ name: "sender", handler: async (input, context) => {
        await context.callAgent("${GATED}", { prompt: "p", hf_token: input.api_key });
        return context.callAgent("${CRITIC}", "last");
      } });`;
      const steps = [
        { agent: GATED, with: { prompt: "p", hf_token: "${{ secrets.HF_TOKEN }}" } },
        { agent: WRITER },
        { agent: "sender", with: { api_key: "${{ input.api_key }}" } },
      ];
      const { result, bought } = await open({
        files: define(steps, { code }),
        models: [echo, textModel(CRITIC, { reply: failsOnce })],
      });
      const withKeys = (nth) =>
        result(runWith({ api_key: `the-${nth}-input-key` }), { env: { HF_TOKEN: `the-${nth}-variable` } });
      expect([(await withKeys("first")).code, (await withKeys("second")).code, bought()]).toEqual([1, 0, 5]);
    });

    it("come from the environment, are read again on a resume, and buy nothing again when they change", async () => {
      const steps = [
        {
          agent: GATED,
          with: {
            prompt: "p",
            hf_token: "${{ secrets.HF_TOKEN }}",
            source: "https://example.com/?key=${{ secrets.HF_TOKEN }}",
          },
        },
        { agent: CRITIC },
        { agent: "keyed" },
      ];
      const agents = [{ id: "keyed", model: GATED, defaults: { hf_token: "${{ secrets.HF_TOKEN }}" } }];
      const { result, inputs, stateDir, bought } = await open({
        files: define(steps, { agents }),
        models: [gated(), textModel(CRITIC, { reply: failsOnce })],
      });
      expect(await result(RUN)).toMatchObject({
        code: 2,
        told: expect.stringContaining("HF_TOKEN, which is not set"),
      });
      const { id } = await result(RUN, { env: { HF_TOKEN: "the-first-value" } });
      expect((await result(["runs", "resume", id])).code).toBe(2);
      expect([
        (await result(["runs", "resume", id], { env: { HF_TOKEN: "the-second-value" } })).code,
        bought(),
      ]).toEqual([0, 4]);
      expect(inputs().map((input) => input.hf_token)).toEqual([
        "the-first-value",
        undefined,
        undefined,
        "the-second-value",
      ]);
      expect(textUnder(stateDir)).not.toMatch(/the-(first|second)-value/);
    });

    it("that are written as in a shell are refused, but a prompt may speak of variables", async () => {
      const { result, bought, write } = await open({
        files: define([{ agent: WRITER, with: { prompt: "Explain ${HF_TOKEN} to me" } }]),
        models: [gated()],
      });
      expect((await result(RUN)).code).toBe(0);
      const definitions = [
        ...["${HF_TOKEN}", "$HF_TOKEN", "{{ secrets.HF_TOKEN }}"].map((hf_token) =>
          define([{ agent: GATED, with: { prompt: "p", hf_token } }]),
        ),
        define([{ agent: "keyed" }], {
          agents: [{ id: "keyed", model: GATED, defaults: { hf_token: "${HF_TOKEN}" } }],
        }),
      ];
      for (const files of definitions) {
        write("replicate-agent.yaml", files["replicate-agent.yaml"]);
        expect(await result(RUN)).toMatchObject({
          code: 2,
          told: expect.stringContaining("${{ secrets.HF_TOKEN }}"),
        });
      }
      expect(
        (await result(["agents", "run", GATED, "--input", '{"hf_token": "${HF_TOKEN}"}'])).told,
      ).toContain("${{ secrets.HF_TOKEN }}");
      expect(bought()).toBe(1);
    });

    it("in a batch's rows can be replaced without buying the rows again", async () => {
      const { result, write, bought } = await open({ files: define([{ agent: GATED }]), models: [gated()] });
      for (const key of ["the first key", "the second key"]) {
        write("rows.csv", `prompt,hf_token\nfox,${key}\nmug,${key}`);
        expect([(await result(BATCH)).code, bought()]).toEqual([0, 2]);
      }
    });
  });
}
