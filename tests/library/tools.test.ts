import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { agent, defineTool, pipeline } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { chain } from "../support/chain.js";
import { CRITIC, gate, WRITER, world } from "../support/world.js";

const TEXT = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };

describe("definitions", () => {
  it("fills in a tool's module, description and schema", () => {
    expect(defineTool({ name: "demo.echo" }, () => {})).toMatchObject({
      module: "demo",
      description: "demo.echo",
      inputSchema: { type: "object", properties: {} },
      confirmationRequired: false,
      access: {},
    });
  });

  it.each([
    [() => defineTool({ name: "my_tool" }, () => {}), "may not hold underscores"],
    [() => defineTool({ name: "demo..echo" }, () => {}), "joined by single dots"],
    [() => agent({ name: "demo.my_agent" }), "Only a name without dots may also hold underscores"],
    [() => agent({ name: "a", mcpServers: ["*"] }), 'wildcard "*" is not allowed'],
    [() => defineTool({ name: "t", allowedUrls: [] }, () => {}), "allowedUrls is not supported. Use access"],
    [() => agent({ name: "a", allowedPaths: [] }), "allowedPaths is not supported"],
    [
      () => defineTool({ name: "t", access: { network: ["https://example.com"] } }, () => {}),
      "host or host:port",
    ],
  ])("refuses %# with the rule", (define, rule) => {
    expect(define).toThrow(rule);
  });
});

describe("a handler", () => {
  it("calls its declared tools, and no others", async () => {
    const { runtime, agent, tool } = await world();
    tool(
      { name: "demo.echo", inputSchema: z.object({ text: z.string().default("") }) },
      async ({ text }) => ({ text }),
    );
    tool({ name: "demo.other" }, () => "never");
    agent({
      name: "demo-agent",
      objective: "chat",
      tools: ["demo.echo"],
      maxIterations: 5,
      handler: ({ tool, ...input }, context) => context.callTool(tool, input),
    });
    expect((await runtime.runTool("demo.echo", { text: "hi" })).output.value).toEqual({ text: "hi" });
    expect((await runtime.runAgent("demo-agent", { tool: "demo.echo", text: "hi" })).output.value).toEqual({
      text: "hi",
    });
    expect((await runtime.runAgent("demo-agent", { tool: "demo.other" })).error.code).toBe("undeclared_tool");
    await expect(runtime.runTool("demo.echo", { txt: "hi" })).rejects.toThrow('Did you mean "text"?');
  });

  it("gets recorded answers when it is retried or resumed, in whatever order it asks", async () => {
    const { runtime, open, standIn, agent } = await world();
    const answers = [];
    const handler = async (_, { callAgent }) => {
      const prompts = answers.length % 2 ? ["a", "a", "b"] : ["b", "a", "a"];
      const texts = await Promise.all(prompts.map((prompt) => callAgent(WRITER, { prompt })));
      if (answers.push(texts.sort()) < 3) throw new Error("not yet");
    };
    agent({ name: "asker", handler });
    const workflow = chain(["asker", { retries: 1, retryDelay: 0 }]);
    const { id } = await runtime.run(workflow);
    expect([(await open().resume(id, { workflow })).status, standIn.predictions.length]).toEqual([
      "succeeded",
      3,
    ]);
    expect(answers).toEqual([answers[0], answers[0], answers[0]]);
  });

  it("cannot catch a pause, and loses no call that it did not wait for", async () => {
    const { runtime, standIn, agent } = await world();
    agent({ name: "paid", model: WRITER, estimatedCost: 1 });
    let caught = 0;
    const handler = async (_, { callAgent }) => {
      callAgent("paid", "unawaited");
      await callAgent("paid", "second").catch(() => caught++);
      return "done";
    };
    agent({ name: "spender", handler });
    const first = await runtime.runAgent("spender", {}, { budget: 1 });
    expect([first.status, first.cost.usd, caught]).toEqual(["paused", 1, 0]);
    expect([
      (await runtime.resume(first.id, { budget: 2 })).output.value,
      standIn.predictions.length,
    ]).toEqual(["done", 2]);
  });

  it("may let a call fail while it awaits another", async () => {
    const { runtime, agent } = await world();
    const handler = async (_, { callAgent }) => {
      const [slow, bad] = [callAgent(WRITER, "x"), callAgent("nobody")];
      return [await slow, await bad.catch(({ code }) => code)][1];
    };
    agent({ name: "both", handler });
    expect((await runtime.runAgent("both")).output.value).toBe("unknown_agent");
  });

  it("asks its own model or objective under its system prompt, and holds no slot meanwhile", async () => {
    const { runtime, agent, inputs } = await world({ concurrency: 1 });
    agent({ name: "chatty", model: CRITIC, tags: ["chat"] });
    agent({
      name: "a",
      objective: "chat",
      systemPrompt: "Be brief.",
      handler: (text, { callModel }) => callModel(`${text}?`),
    });
    await runtime.runAgent("a", "Why");
    expect(inputs()).toEqual([{ system_prompt: "Be brief.", prompt: "Why?" }]);
  });

  it("cannot call itself for ever, spend unpriced under a budget, or pass text off as a path", async () => {
    const { runtime, agent, standIn } = await world();
    agent({ name: "endless", handler: (input, { callAgent }) => callAgent("endless", input) });
    agent({ name: "caller", handler: (input, { callAgent }) => callAgent("acme/painter", input) });
    expect((await runtime.runAgent("endless")).error.message).toContain("more than 64 deep");
    expect((await runtime.runAgent("caller", { prompt: "x" }, { budget: 1 })).error.code).toBe("unpriced");
    expect(
      (await runtime.runAgent("caller", { prompt: "x", image: "package.json" })).error.message,
    ).toContain("never read as a local path");
    expect(standIn.predictions).toEqual([]);
  });
});

const asks = (...calls) =>
  JSON.stringify({ tool_calls: calls.map(([name, args]) => ({ name, arguments: args })) });

/** An agent with two tools, whose model gives these replies in turn and then repeats the last. */
async function scripted(replies, options = {}, files = {}) {
  const reply = (_, { index }) => replies[Math.min(index, replies.length - 1)];
  const context = await world({ models: [textModel(WRITER, { reply })], files });
  const used = [];
  context.tool({ name: "demo.echo", description: "Says it back", inputSchema: TEXT }, ({ text }) => {
    if (used.push(text) && text === "boom") throw new Error("it broke");
    return { said: text };
  });
  context.tool({ name: "demo.delete", inputSchema: TEXT, confirmationRequired: true }, ({ text }) =>
    used.push(`deleted ${text}`),
  );
  context.tool({ name: "demo.secret" }, () => used.push("secret"));
  context.agent({ name: "helper", model: WRITER, tools: ["demo.echo", "demo.delete"], ...options });
  const prompts = () => context.inputs().map(({ prompt }) => prompt);
  return {
    ...context,
    used,
    prompts,
    run: (controls?) => context.runtime.runAgent("helper", "Do it", controls),
  };
}

describe("the tool-calling loop", () => {
  it("tells the model of its tools, runs two at once, and gives its answer", async () => {
    const first = `Sure:\n\`\`\`json\n${asks(["demo_echo", { text: "a" }], ["demo.echo", { text: "b" }])}\n\`\`\``;
    const { run, used, prompts, inputs } = await scripted([first, '{"answer": "Both said."}'], {
      systemPrompt: "Be exact.",
      estimatedCost: 0.01,
    });
    expect(await run()).toMatchObject({ output: { value: "Both said." }, cost: { usd: 0.02 } });
    expect([used, inputs()[1].system_prompt]).toEqual([["a", "b"], "Be exact."]);
    expect(prompts()[0]).toMatch(/"name":"demo_echo","description":"Says it back".*Do it/s);
    expect(prompts()[0]).not.toContain("demo_secret");
    expect(prompts()[1]).toMatch(/said.*a.*said.*b/s);
  });

  it.each([
    ["an undeclared tool", asks(["demo.secret", {}]), "there is no tool", []],
    ["a missing argument", asks(["demo_echo", {}]), "needs the input", []],
    ["an argument of the wrong type", asks(["demo_echo", { text: 5 }]), "must be text", []],
    ["arguments that are no object", asks(["demo_echo", "{oops"]), "one JSON object", []],
    ["broken JSON", '{"tool_calls": [{"name": "demo_echo", "argum', "not valid JSON", []],
    ["a tool that throws", asks(["demo_echo", { text: "boom" }]), "it broke", ["boom"]],
  ])("sends %s back to the model", async (_, reply, told, ran) => {
    const { run, used, prompts } = await scripted([reply, "Sorry."]);
    expect([(await run()).output.value, used, prompts()[1]]).toEqual([
      "Sorry.",
      ran,
      expect.stringContaining(told),
    ]);
  });

  it("reports a model that never stops, and goes on for free with a higher limit", async () => {
    const again = asks(["demo_echo", { text: "again" }]);
    const { run, runtime, agent, used, standIn } = await scripted([again, again, again, "Done."], {
      maxIterations: 3,
    });
    const { id, status, error } = await run();
    expect([status, error.code, standIn.predictions.length, used.length]).toEqual([
      "failed",
      "max_iterations",
      3,
      2,
    ]);
    agent({ name: "helper", model: WRITER, tools: ["demo.echo", "demo.delete"], maxIterations: 4 });
    expect([(await runtime.resume(id)).output.value, standIn.predictions.length, used.length]).toEqual([
      "Done.",
      4,
      3,
    ]);
  });

  it("resumes mid-turn without repeating a turn or a tool call, a failed one included", async () => {
    const { opened, open: finish } = gate();
    const { run, open, standIn, used } = await scripted([
      asks(["demo_echo", { text: "boom" }]),
      asks(["demo_echo", { text: "b" }]),
      opened.then(() => "Done."),
    ]);
    const controller = new AbortController();
    const running = run({ detach: controller.signal });
    await standIn.waitFor(() => standIn.predictions.length === 3);
    controller.abort();
    const { id } = await running;
    finish();
    expect([(await open().resume(id)).output.value, standIn.predictions.length, used]).toEqual([
      "Done.",
      3,
      ["boom", "b"],
    ]);
  });

  it("holds its answer to the output schema", async () => {
    const { run } = await scripted(['{"answer": {"score": 2}}'], {
      outputSchema: { type: "object", required: ["score"] },
    });
    expect((await run()).output.value).toEqual({ score: 2 });
  });

  it("uses a provider's own tool calling", async () => {
    const { open, agent } = await scripted([]);
    const run = ({ input, chat }) =>
      chat.turns.length === 0
        ? { text: "", calls: [{ id: "c1", name: chat.tools[0].name, arguments: '{"text": "x"}' }] }
        : {
            text: `${input.prompt}: ${chat.turns[0].calls[0].id} gave ${chat.turns[0].calls[0].result}`,
            calls: [],
          };
    agent({ name: "native", provider: "native", tools: ["demo.echo"] });
    const runtime = open({
      providers: [{ name: "native", run, describe: async (model) => ({ model, callsTools: true }) }],
    });
    expect((await runtime.runAgent("native", "Do it", { cache: true })).output.value).toBe(
      'Do it: c1 gave {"said":"x"}',
    );
  });
});

describe("confirmation", () => {
  const script = [
    asks(["demo_delete", { text: "a", approved: true }]),
    asks(["demo_delete", { text: "a" }]),
    '{"approved": true, "answer": "Over."}',
  ];

  it("pauses with the tool and its arguments, whatever the model says, until a person approves", async () => {
    const { run, open, used, standIn } = await scripted(script);
    const { id, status, approvals } = await run();
    expect([status, used, approvals]).toMatchObject([
      "paused",
      [],
      [{ tool: "demo.delete", arguments: { text: "a" } }],
    ]);
    expect([(await open().resume(id)).status, used]).toEqual(["paused", []]);
    expect([(await open().approve(id)).output.value, used, standIn.predictions.length]).toEqual([
      "Over.",
      ["deleted a"],
      3,
    ]);
  });

  it("tells the model of a rejection, and asks again for each call", async () => {
    const { run, used, prompts } = await scripted([script[1], script[1], "Over."]);
    let asked = 0;
    await run({ onApproval: () => ({ approved: ++asked === 2 }) });
    expect([asked, used, prompts()[1]]).toEqual([
      2,
      ["deleted a"],
      expect.stringContaining("A person rejected"),
    ]);
  });
});

describe("skills", () => {
  const files = {
    "agents.yaml": `agents: [{ id: helper, model: ${WRITER}, skills: [house-style] }]`,
    "skills/house-style/SKILL.md":
      "\uFEFF---\r\nname: house-style\r\ndescription: How we write\r\n---\r\nNever say synergy. See words.md.\r\n",
    "skills/house-style/words.md": "Prefer plain words.",
    "skills/private.txt": "not for models",
  };
  const load = (file) => ["load-skill", { name: "house-style", file }];

  it("shows descriptions, and loads a skill's text and its own files only", async () => {
    const context = await scripted(
      [asks(load(), load("words.md"), load("../private.txt")), "Done."],
      {},
      files,
    );
    await context.load("agents.yaml");
    await context.run();
    const [first, second] = context.prompts();
    expect([first.includes("house-style: How we write"), first.includes("synergy")]).toEqual([true, false]);
    expect(second).toMatch(/Never say synergy.*Prefer plain words.*Access denied/s);
  });

  it.each([
    [{ "skills/house-style/SKILL.md": "No front matter" }, "SKILL.md:1: it must start with"],
    [
      { "skills/house-style/SKILL.md": "---\ndescription: d\nname: other\n---\n" },
      'SKILL.md:3: "name" must be that of its folder',
    ],
    [{}, 'there is no skill "house-style"'],
  ])("refuses a bad skill before spending: %#", async (skill, message) => {
    const {
      load: loadFile,
      run,
      standIn,
    } = await scripted(["Done."], {}, { "agents.yaml": files["agents.yaml"], ...skill });
    await loadFile("agents.yaml");
    await expect(run()).rejects.toThrow(message);
    expect(standIn.predictions).toEqual([]);
  });
});

describe("the sandbox", () => {
  async function server(respond) {
    const seen = [];
    const listener = createServer((request, response) => {
      seen.push(request.headers);
      respond(request, response);
    });
    await new Promise((resolve) => listener.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => listener.close().closeAllConnections());
    return { host: `127.0.0.1:${listener.address().port}`, seen };
  }

  it("follows redirects only to allowed hosts, and takes no credentials across", async () => {
    const second = await server((_, response) => response.end("second"));
    const first = await server(({ url }, response) =>
      url === "/"
        ? response.end("first")
        : response.writeHead(302, { location: `http://${second.host}/` }).end(),
    );
    const { runtime, tool } = await world();
    const get = async ({ url }, context) =>
      (await context.fetch(url, { headers: { authorization: "key" } })).text();
    tool({ name: "none" }, get);
    tool({ name: "one", access: { network: [first.host] } }, get);
    tool({ name: "both", access: { network: [first.host, second.host] } }, get);
    const fetchWith = async (name, url) => {
      const { output, error } = await runtime.runTool(name, { url });
      return error?.code ?? output.value;
    };
    expect(await fetchWith("one", `http://${first.host}/`)).toBe("first");
    for (const [name, url] of [
      ["none", `http://${first.host}/`],
      ["one", `http://${first.host}/away`],
      ["one", `http://${first.host}@${second.host}/`],
      ["one", "data:text/plain,x"],
    ]) {
      expect(await fetchWith(name, url)).toBe("access_denied");
    }
    expect(second.seen).toEqual([]);
    expect([await fetchWith("both", `http://${first.host}/away`), second.seen[0].authorization]).toEqual([
      "second",
      undefined,
    ]);
  });

  async function folders() {
    const context = await world({
      files: {
        "in/a.txt": "inside",
        "in/deep/b.txt": "deep",
        "in-secret/c.txt": "secret",
        "out/kept.txt": "",
      },
    });
    const at = (path) => `${context.dir}/${path}`;
    symlinkSync(at("in-secret"), at("in/link"));
    symlinkSync(at("in-secret"), at("out/link"));
    symlinkSync(at("in-secret/new.txt"), at("out/dangling"));
    const access = { read: [at("in")], write: [at("out")] };
    context.tool({ name: "read", access }, ({ path }, { readFile }) => readFile(at(path)));
    context.tool({ name: "write", access }, ({ path }, { writeFile }) => writeFile(at(path), "written"));
    return { ...context, at };
  }

  it("keeps reads and writes in their folders, through .. and links", async () => {
    const { runtime, at, dir } = await folders();
    expect((await runtime.runTool("read", { path: "in/deep/../a.txt" })).output.value).toBe("inside");
    await runtime.runTool("write", { path: "out/new/b.txt" });
    expect(readFileSync(at("out/new/b.txt"), "utf8")).toBe("written");
    const denied = {
      read: [
        "in/../in-secret/c.txt",
        "in-secret/c.txt",
        "in/link/c.txt",
        "in-secret/missing",
        "out/kept.txt",
      ],
      write: ["out/../in/a.txt", "out/link/new.txt", "out/link/sub/new.txt", "out/dangling"],
    };
    for (const [name, paths] of Object.entries(denied)) {
      for (const path of paths)
        expect([path, (await runtime.runTool(name, { path })).error?.code]).toEqual([path, "access_denied"]);
    }
    expect(["new.txt", "sub"].map((name) => existsSync(join(dir, "in-secret", name)))).toEqual([
      false,
      false,
    ]);
  });

  it("lets an agent's and a pipeline's rules narrow a tool's, and never widen them", async () => {
    const { runtime, agent, workflows, at } = await folders();
    const access = { read: [at("in/deep"), at("in-secret")] };
    agent({
      name: "narrow",
      tools: ["read"],
      access,
      handler: (input, { callTool }) => callTool("read", input),
    });
    agent({ name: "bare", handler: ({ path }, { readFile }) => readFile(at(path)) });
    pipeline({ name: "piped", access, steps: [{ parallel: [{ tool: "read" }] }], registry: workflows });
    for (const run of [
      (input) => runtime.runAgent("narrow", input),
      (input) => runtime.run("piped", input),
    ]) {
      const codes = [];
      for (const path of ["in/deep/b.txt", "in/a.txt", "in-secret/c.txt"])
        codes.push((await run({ path })).error?.code);
      expect(codes).toEqual([undefined, "access_denied", "access_denied"]);
    }
    expect((await runtime.runAgent("bare", { path: "in/a.txt" })).error.code).toBe("access_denied");
  });
});

it("times a tool out, and tells it so", async () => {
  const { runtime, tool } = await world();
  let signal: AbortSignal;
  tool({ name: "stuck" }, (_, context) => {
    signal = context.signal;
    return gate().opened;
  });
  expect([(await runtime.runTool("stuck", {}, { timeout: 0.05 })).error.code, signal.aborted]).toEqual([
    "timeout",
    true,
  ]);
});
