import { describe, expect, it } from "vitest";
import { textModel } from "../src/index.js";
import { heldModel, setUp } from "./support.js";

const models = [textModel("acme/fixed", { reply: () => "a b\n" })];

describe("a stream", () => {
  it("frames events, with no token needed", async () => {
    const { start } = await setUp({ models });
    const response = await fetch((await start("acme/fixed")).urls.stream);
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    expect((await response.text()).replace(/id: \d+:/g, "id: T:").split("\n\n")).toEqual([
      ": hi",
      "id: T:0\nevent: output\ndata: a",
      "id: T:1\nevent: output\ndata:  b",
      "id: T:2\nevent: output\ndata: \ndata: ",
      "event: done\ndata: {}",
      "",
    ]);
  });

  it("resumes after Last-Event-ID", async () => {
    const { start } = await setUp({ models });
    const { urls } = await start("acme/fixed");
    const idsFrom = async (headers = {}) =>
      (await (await fetch(urls.stream, { headers })).text()).match(/\d+:\d+/g);
    const [first, ...rest] = await idsFrom();
    expect(await idsFrom({ "last-event-id": first })).toEqual(rest);
  });

  it("sends error, then done, for a failure", async () => {
    const reply = () => Promise.reject(new Error("no luck"));
    const { start } = await setUp({ models: [textModel("acme/bad", { reply })] });
    expect(await (await fetch((await start("acme/bad")).urls.stream)).text()).toBe(
      ': hi\n\nevent: error\ndata: {"detail":"no luck"}\n\nevent: done\ndata: {"reason":"error"}\n\n',
    );
  });

  it("ends when the prediction is canceled", async () => {
    const { client, start } = await setUp({ models: [heldModel("acme/held").model] });
    const { id, urls } = await start("acme/held");
    const response = await fetch(urls.stream);
    await client.predictions.cancel(id);
    expect(await response.text()).toBe(': hi\n\nevent: done\ndata: {"reason":"canceled"}\n\n');
  });

  it("has only a timeout comment after expiry", async () => {
    const { standIn, finish } = await setUp();
    const { urls } = await finish("acme/text");
    standIn.expire();
    expect(await (await fetch(urls.stream)).text()).toBe(":408: 408 Request Timeout\n\n");
  });
});
