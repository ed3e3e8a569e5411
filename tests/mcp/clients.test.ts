import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { imageModel, recordedModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { FIXTURES, sampleModels } from "../support/fixtures.js";
import { tempDir } from "../support/temp.js";
import { modelWith, PAINTER, URI, WRITER } from "../support/world.js";
import { CLIENTS, finish, project, SLOW, slowModel, textIn } from "./support.js";

const EXAMPLE = readFileSync(new URL("../../examples/content-pipeline.yaml", import.meta.url), "utf8");
const SLOW_AGENT = { "flows.yaml": `agents: [{ id: slow, model: ${SLOW} }]` };
const APPROVAL = {
  "flows.yaml": `workflows:
  - name: gated
    steps:
      - { agent: ${WRITER}, input_map: { prompt: topic } }
      - { approval: Which one?, choose: "[output, 'plain']" }
      - { agent: ${PAINTER}, input_map: { prompt: output } }`,
};

describe.each(CLIENTS)("the $sdk client over $transport", (kind) => {
  it("lists the example, is refused without a topic, and gets the picture with one", async () => {
    const llamas = ["meta/meta-llama-3-70b-instruct", "meta/meta-llama-3.1-405b-instruct"];
    const models = [...llamas.map((name) => textModel(name)), imageModel("black-forest-labs/flux-1.1-pro")];
    const { standIn, connect, runs } = await project({ "flows.yaml": EXAMPLE }, { models });
    const { client, tools, call } = await connect(kind);
    expect((await tools()).content_creation_pipeline).toMatchObject({
      description: "Draft copy, review it, illustrate it",
      inputSchema: { type: "object", required: ["topic"] },
    });

    const refused = await call("content_creation_pipeline");
    expect(refused.isError).toBe(true);
    expect(textIn(refused)).toContain('needs the input "topic"');
    expect(standIn.predictions).toEqual([]);

    const progress = [];
    const reply = await call(
      "content_creation_pipeline",
      { topic: "tea" },
      { onprogress: (note) => progress.push(note) },
    );
    const [link, picture] = reply.content.slice(-2);
    const { id, output } = reply.structuredContent;
    expect(picture).toEqual({
      type: "image",
      mimeType: "image/png",
      data: readFileSync(output.path, "base64"),
    });
    expect((await client.readResource({ uri: link.uri })).contents[0].blob).toBe(picture.data);
    expect(progress.map(({ message }) => message)).toContain("critic: running");
    expect(standIn.predictions).toHaveLength(3);
    expect(await runs()).toMatchObject([{ id, status: "succeeded" }]);
  });

  it.skipIf(!FIXTURES)(
    "gets a portable name and schema for every sample model, and is held to the full one",
    async () => {
      const samples = sampleModels();
      const agents = samples.map(({ owner, name }) => ({
        id: `${owner}.${name.replaceAll(/[._]/g, "-")}`.slice(0, 64),
        model: `${owner}/${name}`,
      }));
      const { standIn, connect } = await project(
        { "flows.json": JSON.stringify({ agents }) },
        { models: samples.map((entry) => recordedModel(entry)) },
      );
      const { tools, call } = await connect(kind);
      const listed = Object.values(await tools());
      expect(listed).toHaveLength(64 + 4);
      for (const { name, description, inputSchema } of listed) {
        expect(name).toMatch(/^[a-zA-Z0-9_-]{1,64}$/);
        expect(description).not.toContain("could not be read");
        expect(inputSchema.type).toBe("object");
        expect(["type", "properties", "required", "description", "additionalProperties"]).toEqual(
          expect.arrayContaining(Object.keys(inputSchema)),
        );
        expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$ref|allOf)":/);
      }
      const reply = await call("black-forest-labs_flux-1-1-pro", { prompt: "tea", aspect_ratio: "7:1" });
      expect(textIn(reply)).toContain("must be one of");
      expect(standIn.predictions).toEqual([]);
    },
  );

  it("collects a job that outlasts the wait and the server, for one prediction", async () => {
    const { model, open } = slowModel();
    const { standIn, connect } = await project(SLOW_AGENT, { models: [model] });
    const first = await connect(kind, { flags: ["--wait", "0.1"] });
    const { id, next } = (await first.call("slow", { prompt: "tea" })).structuredContent;
    expect(next).toBe("runs_wait");
    await standIn.waitFor(() => standIn.predictions.length === 1);
    await first.kill();

    open();
    const second = await connect(kind);
    expect((await second.call("runs_wait", { id })).structuredContent).toMatchObject({ id, output: "tea 0" });
    expect(standIn.predictions).toHaveLength(1);
  });

  it("gets a link to a 12 MB picture", async () => {
    const model = modelWith(
      "acme/huge",
      { prompt: { type: "string" } },
      (_, { file }) => file("huge.png", { size: 12e6 }),
      { output: URI },
    );
    const { connect } = await project(
      { "flows.yaml": "agents: [{ id: huge, model: acme/huge }]" },
      { models: [model] },
    );
    const { client, call } = await connect(kind);
    const reply = await call("huge", { prompt: "tea" });
    expect(JSON.stringify(reply).length).toBeLessThan(1e6);
    const link = reply.content.at(-1);
    expect(link).toMatchObject({ type: "resource_link", mimeType: "image/png", size: 12e6 });
    expect(readFileSync(new URL(link.uri)).length).toBe(12e6);
    await expect(client.readResource({ uri: link.uri })).rejects.toThrow("too large");
  });

  it("works from a read-only folder, with a handler that prints and a model that cannot be described", async () => {
    const { standIn, dir, connect } = await project({
      "flows.yaml": `agents: [{ id: writer, model: ${WRITER} }, { id: lost, model: acme/lost }]`,
      "flows.mjs": `import { agent } from "@replicate-agent/engine";
        agent({ name: "noisy", handler: () => (console.log("noise"), "quiet") });`,
    });
    const cwd = tempDir();
    chmodSync(cwd, 0o555);
    const { client, tools, call } = await connect(kind, { cwd });
    const errors = [];
    client.onerror = (error) => errors.push(error);
    const { writer, lost } = await tools();
    expect(writer.inputSchema.required).toEqual(["prompt"]);
    expect(lost.description).toContain("could not be read");
    expect((await call("noisy")).structuredContent.output).toBe("quiet");
    expect([errors, readdirSync(cwd), standIn.predictions]).toEqual([[], [], []]);
    expect(existsSync(join(dir, ".replicate-agent/runs.db"))).toBe(true);
  });

  it("can name only the files in --allow-dir", async () => {
    const { standIn, dir, connect } = await project({
      "flows.yaml": `agents: [{ id: painter, model: ${PAINTER} }]`,
      "open/cat.png": "cat",
      "open-not/private.png": "private",
    });
    symlinkSync(join(dir, "open-not/private.png"), join(dir, "open/link.png"));
    const { call } = await connect(kind, { flags: ["--allow-dir", "open"] });
    for (const path of [
      "open-not/private.png",
      "open/../open-not/private.png",
      "open/link.png",
      "absent.png",
    ]) {
      const reply = await call("painter", { prompt: "tea", image: `${dir}/${path}` });
      expect(reply).toMatchObject({
        isError: true,
        structuredContent: { error: { code: "path_not_allowed" } },
      });
    }
    expect([standIn.uploads, standIn.predictions]).toEqual([[], []]);
    const reply = await call("painter", { prompt: "tea", image: join(dir, "open/cat.png") });
    expect(reply.structuredContent.status).toBe("succeeded");
  });

  it("gets its own answer to each of 200 simultaneous calls", async () => {
    const model = textModel("acme/echo", { reply: ({ prompt }) => `echo ${prompt}` });
    const { standIn, connect } = await project(
      { "flows.yaml": "agents: [{ id: echo, model: acme/echo }]" },
      { models: [model] },
    );
    const connection = await connect(kind);
    const prompts = Array.from({ length: 200 }, (_, n) => `call ${n}`);
    const replies = await Promise.all(
      prompts.map(async (prompt) => finish(connection, await connection.call("echo", { prompt }))),
    );
    expect(replies.map(({ structuredContent }) => structuredContent.output)).toEqual(
      prompts.map((prompt) => `echo ${prompt}`),
    );
    expect(standIn.predictions).toHaveLength(200);
  });

  it("cancels the prediction only with runs_cancel", async () => {
    const { standIn, connect } = await project(SLOW_AGENT, { models: [slowModel().model] });
    const { call, tools } = await connect(kind);
    const stop = new AbortController();
    const progress = [];
    const reply = call(
      "slow",
      { prompt: "tea" },
      { signal: stop.signal, onprogress: (note) => progress.push(note) },
    );
    await standIn.waitFor(() => standIn.predictions.length === 1 && progress.length > 0);
    stop.abort();
    await expect(reply).rejects.toThrow();
    await tools();
    expect(standIn.predictions[0].status).not.toBe("canceled");
    const [id] = /[0-9a-f]{12}/.exec(progress[0].message);
    expect(await call("runs_cancel", { id })).toMatchObject({
      isError: false,
      structuredContent: { status: "canceled" },
    });
    expect(standIn.predictions[0].status).toBe("canceled");
  });

  it("asks the person, who may dismiss, pick or decline", async () => {
    const { standIn, connect } = await project(APPROVAL);
    const answers = [
      { action: "cancel" },
      { action: "accept", content: { approve: true, pick: 2 } },
      { action: "decline" },
    ];
    const asked = [];
    const { call } = await connect(kind, { onElicit: ({ message }) => answers[asked.push(message) - 1] });
    const { id, ...paused } = (await call("gated", { topic: "tea" })).structuredContent;
    expect(paused).toMatchObject({ status: "paused", next: "runs_resume" });
    expect(asked[0]).toMatch(/^Which one\?\n1\. .*tea.*\n2\. plain$/s);
    expect((await call("runs_resume", { id })).structuredContent).toMatchObject({ id, status: "succeeded" });
    expect(standIn.predictions.map(({ input }) => input.prompt)).toEqual(["tea", "plain"]);
    expect((await call("gated", { topic: "jam" })).structuredContent.error.code).toBe("rejected_by_person");
    expect(standIn.predictions).toHaveLength(3);
  });
});
