import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { textModel } from "../src/index.js";
import { heldModel, PROMPT, setUp } from "./support.js";

describe("the official client", () => {
  it("reads the account", async () => {
    const { client } = await setUp();
    expect(await client.accounts.current()).toMatchObject({ type: "user", username: "stand-in" });
  });

  it.each(["block", "poll"] as const)("runs an official model in %s mode", async (mode) => {
    const { client, standIn } = await setUp();
    const tokens = (await client.run("acme/text", {
      input: PROMPT,
      wait: { mode, interval: 2 },
    })) as string[];
    expect(tokens.join("")).toContain(PROMPT.prompt);
    expect(standIn.predictions).toMatchObject([{ model: "acme/text", input: PROMPT, status: "succeeded" }]);
  });

  it("runs each version of a community model", async () => {
    const release = (text: string) => textModel("ann/poet", { official: false, reply: () => text });
    const { client, standIn } = await setUp({ models: [release("old")] });
    standIn.addModel(release("new"));

    const [newer, older] = (await client.models.versions.list("ann", "poet")).results;
    expect((await client.models.get("ann", "poet")).latest_version).toEqual(newer);
    expect(await client.models.versions.get("ann", "poet", older.id)).toEqual(older);
    expect(await client.run(`ann/poet:${older.id}`, { input: PROMPT })).toEqual(["old"]);
    expect(await client.run(`ann/poet:${newer.id}`, { input: PROMPT })).toEqual(["new"]);
  });

  it("reports a failed prediction", async () => {
    const { client } = await setUp({
      models: [{ name: "acme/bad", run: () => Promise.reject(new Error("E1001")) }],
    });
    await expect(client.run("acme/bad", { input: {} })).rejects.toThrow("Prediction failed: E1001");
  });

  it("streams tokens with their spaces and newlines", async () => {
    const text = "One  two\n\n three\n";
    const { client } = await setUp({
      durationMs: 20,
      models: [textModel("acme/fixed", { reply: () => text })],
    });
    const events = [];
    for await (const event of client.stream("acme/fixed", { input: PROMPT })) events.push(event);
    expect(events.map(String)).toEqual(["One", " ", " two", "\n\n", " three", "\n", ""]);
    expect(events.at(-1)).toMatchObject({ event: "done", data: "{}" });
  });

  it("streams an image as a file", async () => {
    const { client } = await setUp();
    const types = [];
    for await (const { event, data } of client.stream("acme/image", { input: PROMPT })) {
      if (event === "output") types.push((await data.blob()).type);
    }
    expect(types).toEqual(["image/png"]);
  });

  it("cancels a running prediction, and leaves a finished one alone", async () => {
    const { client, start, finish } = await setUp({ models: [heldModel("acme/held").model] });
    const running = await start("acme/held");
    expect(await client.predictions.cancel(running.id)).toMatchObject({ status: "canceled", output: null });
    const finished = await finish("acme/text");
    expect(await client.predictions.cancel(finished.id)).toEqual(finished);
  });

  it("runs a deployment", async () => {
    const { client, standIn } = await setUp({ deployments: { "acme/live": "acme/text" } });
    const { current_release } = await client.deployments.get("acme", "live");
    const prediction = await client.deployments.predictions.create("acme", "live", { input: PROMPT });
    expect(await client.wait(prediction, { interval: 2 })).toMatchObject({ status: "succeeded" });
    expect(standIn.predictions).toMatchObject([
      { deployment: "acme/live", model: current_release.model, version: current_release.version },
    ]);
  });

  it("uploads, reads and deletes a file", async () => {
    const { client, standIn } = await setUp();
    const file = await client.files.create(new File(["hello"], "hi.txt", { type: "text/plain" }), { a: 1 });
    const sha256 = createHash("sha256").update("hello").digest("hex");
    expect(file).toMatchObject({ metadata: { a: 1 }, checksums: { sha256 } });
    expect(standIn.uploads).toEqual([
      { id: file.id, url: file.urls.get, name: "hi.txt", contentType: "text/plain", size: 5, sha256 },
    ]);
    expect(await client.files.get(file.id)).toEqual(file);
    expect(await client.files.delete(file.id)).toBe(true);
    await expect(client.files.get(file.id)).rejects.toThrow("404");
  });

  it("passes a file input as an upload", async () => {
    const { client, standIn } = await setUp();
    await client.run("acme/image", { input: { ...PROMPT, image: Buffer.from("pixels") } });
    expect(standIn.predictions[0].input.image).toBe(standIn.uploads[0].url);
  });

  it("pages through predictions, newest first, while more are made", async () => {
    const { client, standIn, start } = await setUp();
    await Promise.all(Array.from({ length: 205 }, () => start("acme/text")));
    const newestFirst = standIn.predictions.map(({ id }) => id).reverse();
    const pages = [];
    for await (const page of client.paginate(client.predictions.list)) {
      pages.push(page.map(({ id }) => id));
      await start("acme/text");
    }
    expect(pages.map((page) => page.length)).toEqual([100, 100, 5]);
    expect(pages.flat()).toEqual(newestFirst);
  });
});
