import { createServer } from "node:http";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { CRITIC, gate, PAINTER, WRITER } from "../support/world.js";
import { project } from "./support.js";

const withFile = (yaml, options = {}) =>
  project({ ...options, files: { "replicate-agent.yaml": yaml, ...options.files } });
const RUN = ["workflows", "run", "demo", "--input", '{"topic": "tea"}'];

async function killedAt(count, { start, standIn }, args) {
  const running = start([...args, "--json"]);
  await standIn.waitFor(() => standIn.predictions.length === count && running.events().length > 0);
  running.child.kill("SIGKILL");
  await running.done;
  return running.events()[0].run;
}

test("a loop killed in round two makes three rounds in all, each seeing the last advice", async () => {
  const { opened, open } = gate();
  const verdict = async (_, { index }) =>
    `${index === 1 ? await opened.then(() => "") : ""}\`\`\`json\n{"score": 0.${index + 1}, "advice": "advice ${index}"}\n\`\`\``;
  const context = await withFile(
    `workflows:
  - name: demo
    steps:
      - loop:
          max_iterations: 3
          until: steps.critic.output.score >= 0.8
          steps:
            - agent: ${WRITER}
              with:
                prompt: "On \${{ topic }}. \${{ steps.critic.output.advice if iteration else '' }}"
            - { agent: ${CRITIC}, output_schema: { type: object, required: [score, advice] } }`,
    { models: [textModel(CRITIC, { reply: verdict })] },
  );
  const id = await killedAt(4, context, RUN);
  open();
  const { code, stdout, stderr } = await context.run(["runs", "resume", id]);
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining("[Step 1/1] loop[2]/critic"),
    expect.stringContaining("limit of 3 rounds"),
  ]);
  const { predictions } = context.standIn;
  expect(predictions).toHaveLength(6);
  expect(predictions.filter(({ model }) => model === WRITER).map(({ input }) => input.prompt)).toEqual([
    "On tea. ",
    "On tea. advice 0",
    "On tea. advice 1",
  ]);
});

test("of 200 items with two failures, a resume buys only those two", async () => {
  let broken = true;
  const reply = ({ prompt }) =>
    broken && ["7", "150"].includes(prompt) ? Promise.reject(new Error("down")) : `row ${prompt}`;
  const { run, standIn } = await withFile(
    `workflows: [{ name: demo, steps: [{ foreach: range(200), steps: [{ agent: ${WRITER}, input_map: { prompt: str(item) } }] }] }]`,
    {
      models: [textModel(WRITER, { reply })],
    },
  );
  const first = await run([...RUN, "--json"]);
  expect([first.code, standIn.predictions.length]).toEqual([1, 200]);
  broken = false;
  const second = await run(["runs", "resume", first.events()[0].run, "--json"]);
  expect(second.events().at(-1).output.value).toEqual(Array.from({ length: 200 }, (_, n) => `row ${n}`));
  expect(
    standIn.predictions
      .slice(200)
      .map(({ input }) => input.prompt)
      .sort(),
  ).toEqual(["150", "7"]);
});

describe("approvals", () => {
  const PER_ITEM = `workflows:
  - name: demo
    steps:
      - foreach: '["a", "b", "c"]'
        steps:
          - { id: sketch, agent: ${PAINTER} }
          - approval: Finish \${{ item }}?
          - { id: finish, agent: ${PAINTER}, input_map: { prompt: item, image: output } }`;

  test("one of three items goes on, in another process, a day later", async () => {
    const { run, standIn, json } = await withFile(PER_ITEM);
    const first = await run(RUN);
    const [, id, question] = /Finish b\?\n(?:.*\n)*?.* runs approve (\w+) --question (\w+)/.exec(
      first.stdout,
    );
    expect([first.code, standIn.predictions.length]).toEqual([3, 3]);
    expect(await run(["runs", "approve", id])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Several steps"),
    });
    standIn.expire();
    const dayLater = {
      NODE_OPTIONS: '--import="data:text/javascript,const{now}=Date;Date.now=()=>now()+864e5"',
    };
    expect((await run(["runs", "approve", id, "--question", question], { env: dayLater })).code).toBe(3);
    expect(standIn.predictions.slice(3)).toMatchObject([
      { status: "succeeded", input: { prompt: "b", image: standIn.uploads[0].url } },
    ]);
    expect((await json(["runs", "show", id])).approvals.map(({ message }) => message)).toEqual([
      "Finish a?",
      "Finish c?",
    ]);
  });

  test("--pick chooses, and reject fails the run", async () => {
    const { run } = await withFile(
      `workflows: [{ name: demo, steps: [{ approval: Which?, choose: '["x", "y"]' }] }]`,
    );
    const { stdout } = await run(RUN);
    const [, id] = /1\. x\n {2}2\. y\n.* runs approve (\w+) --question \w+ --pick N/.exec(stdout);
    expect(await run(["runs", "reject", id])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("To approve it after all"),
    });
    const { code, events } = await run([
      "runs",
      "approve",
      id,
      "--step",
      "approval",
      "--pick",
      "2",
      "--json",
    ]);
    expect([code, events().at(-1).output.value]).toEqual([0, "y"]);
  });

  test("--resume-from restores what a group shows of its steps", async () => {
    const { run, standIn } = await withFile(`workflows:
  - name: demo
    steps:
      - parallel: [{ agent: ${WRITER} }, { agent: ${CRITIC} }]
      - { agent: ${PAINTER}, input_map: { prompt: steps.critic.output } }`);
    const flags = [...RUN, "--checkpoint-dir", "points"];
    await run(flags);
    await run([...flags, "--resume-from", "1"]);
    expect(standIn.predictions.slice(3).map(({ input }) => input)).toEqual([standIn.predictions[2].input]);
  });
});

test("agents list shows what the router has learnt, and runs show why it chose", async () => {
  const { run, json } = await withFile(`agents:
  - { id: cheap, model: ${WRITER}, tags: [text], estimated_cost: 0.01 }
  - { id: dear, model: ${CRITIC}, tags: [text], estimated_cost: 0.05 }
workflows: [{ name: demo, steps: [{ route: { tags: [text], optimize: cost } }] }]`);
  expect((await run(RUN)).stdout).toContain("✓ route (cheap)");
  await run([...RUN, "--offline"]);
  expect((await json(["agents", "list"])).map(({ learnt }) => learnt?.calls)).toEqual([1, undefined]);
  expect((await run(["agents", "list"])).stdout).toMatch(
    /cheap +\$0\.01 a call, \d+ ms, 0% failing, after 1 call/,
  );
  expect((await run(["runs", "show", (await json(["runs", "list"]))[1].id])).stdout).toContain(
    "Routed to cheap, best of 2 for cost",
  );
});

describe("tools", () => {
  const MODULE = `import { appendFileSync } from "node:fs";
    import { agent, tool } from "@replicate-agent/engine";
    const inputSchema = { type: "object", properties: { text: { type: "string" } } };
    tool({ name: "demo.echo", description: "Echoes text", inputSchema }, async ({ text = "" }) => {
      appendFileSync("used.txt", text);
      return { text };
    });
    tool({ name: "demo.wipe", confirmationRequired: true }, () => appendFileSync("used.txt", "wiped"));
    agent({ name: "demo-agent", description: "Demo agent.", objective: "chat", tools: ["demo.echo"], maxIterations: 5,
      handler: async (input, context) => context.callTool("demo.echo", input) });`;
  const files = { "replicate-agent.config.ts": MODULE };
  const HELPER = `agents: [{ id: helper, model: ${WRITER}, tools: [demo.echo], max_iterations: 4 }]`;

  test("are listed and run, alone and through an agent", async () => {
    const { run, json } = await project({ files });
    expect((await json(["tools", "list"])).slice(0, 3)).toMatchObject([
      { name: "demo.echo", module: "demo" },
      { confirmationRequired: true },
      { name: "media.probe" },
    ]);
    for (const command of [
      ["tools", "run", "demo.echo"],
      ["agents", "run", "demo-agent"],
    ]) {
      expect(
        (await run([...command, "--input", '{"text": "hi"}', "--json"])).events().at(-1).output.value,
      ).toEqual({ text: "hi" });
    }
  });

  test("do not run with nobody to confirm them", async () => {
    const { run, has, read } = await project({ files });
    const { code, stdout } = await run(["tools", "run", "demo.wipe", "--input", '{"what": "a\\u001bb"}'], {
      stdin: "y\n",
    });
    expect([code, has("used.txt"), stdout]).toEqual([
      3,
      false,
      expect.stringContaining('"what": "a\\u001bb"'),
    ]);
    expect([
      (await run(["runs", "approve", /runs approve (\w+)/.exec(stdout)[1]])).code,
      `${read("used.txt")}`,
    ]).toEqual([0, "wiped"]);
  });

  test("an agent killed after its second turn repeats no turn and no tool call", async () => {
    const { opened, open } = gate();
    const reply = (_, { index }) =>
      index < 2
        ? `{"tool_calls": [{"name": "demo_echo", "arguments": {"text": "${index}"}}]}`
        : opened.then(() => "Done.");
    const context = await withFile(HELPER, { files, models: [textModel(WRITER, { reply })] });
    const id = await killedAt(3, context, ["agents", "run", "helper", "--input", '"Go"']);
    open();
    const { events } = await context.run(["runs", "resume", id, "--json"]);
    expect([
      events().at(-1).output.value,
      context.standIn.predictions.length,
      `${context.read("used.txt")}`,
    ]).toEqual(["Done.", 3, "01"]);
  });

  test("an agent in YAML calls them on an OpenAI-compatible server, and falls back when that is down", async () => {
    const server = createServer(async (request, response) => {
      if (request.method === "GET") return response.writeHead(404).end();
      const { messages } = await new Response(request).json();
      const result = messages.find(({ role }) => role === "tool");
      const call = {
        index: 0,
        id: "c1",
        type: "function",
        function: { name: "demo_echo", arguments: '{"text": "x"}' },
      };
      const choice = result
        ? { delta: { content: `It gave ${result.content}` }, finish_reason: "stop" }
        : { delta: { tool_calls: [call] }, finish_reason: "tool_calls" };
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => server.close().closeAllConnections());
    const { run } = await withFile(
      `providers: { local: { type: openai-compatible, base_url: "http://127.0.0.1:${server.address().port}/v1" } }
agents: [{ id: helper, provider: local, model: tiny, tools: [demo.echo] }]
workflows: [{ name: demo, steps: [{ agent: helper, fallback: ${WRITER} }] }]`,
      { files },
    );
    const answer = async () => (await run([...RUN, "--json"])).events().at(-1).output.value;
    expect(await answer()).toBe('It gave {"text":"x"}');
    server.removeAllListeners("request").on("request", ({ socket }) => socket.destroy());
    expect(await answer()).toContain("tea");
  });
});

test("a provider of ten lines runs beside Replicate, with retries, a budget and the cache", async () => {
  const provider = `import { appendFileSync, readFileSync } from "node:fs";
    import { defineProvider, registerProvider } from "@replicate-agent/core";
    registerProvider(defineProvider({
      name: "mine",
      run: async ({ input }) => {
        appendFileSync("calls.txt", "x");
        if (readFileSync("calls.txt").length === 1) throw new Error("warming up");
        return input.prompt.toUpperCase();
      },
    }));`;
  const { run, read, standIn } = await withFile(
    `agents: [{ id: shout, provider: mine, estimated_cost: 0.5 }]
workflows: [{ name: demo, steps: [{ agent: shout, input_map: { prompt: topic }, retries: 1, retry_delay: 0 }, { agent: ${PAINTER}, estimated_cost: 0.5 }] }]`,
    { files: { "provider.mjs": provider } },
  );
  const command = [
    ...RUN,
    "--workflows-file",
    "replicate-agent.yaml",
    "--workflows-file",
    "provider.mjs",
    "--cache",
    "--budget",
    "0.6",
  ];
  expect([(await run(command)).code, standIn.predictions.length]).toEqual([3, 0]);
  expect([
    (await run([...command, "--new"])).code,
    `${read("calls.txt")}`,
    standIn.predictions[0].input,
  ]).toEqual([0, "xx", { prompt: "TEA" }]);
});
