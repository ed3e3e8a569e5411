import { crc32, inflateSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import type { FileContent, StandInModel } from "../src/index.js";
import { PROMPT, setUp, uploadForm } from "./support.js";

function fileModel(name: string, ...contents: FileContent[]): StandInModel {
  return { name: "acme/files", run: (_, { file }) => contents.map((content) => file(name, content)) };
}

async function bytesAt(url: string): Promise<Buffer> {
  return Buffer.from(await (await fetch(url)).arrayBuffer());
}

describe("an output file", () => {
  it("has a type and a length, and may share its name", async () => {
    const { finish } = await setUp({ models: [fileModel("my notes.txt", "é", Uint8Array.of(65))] });
    const { output } = await finish("acme/files");
    const response = await fetch(output[0]);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": "text/plain",
      "content-length": "2",
    });
    expect([await response.text(), await (await fetch(output[1])).text()]).toEqual(["é", "A"]);
  });

  it("is generated from a size", async () => {
    const { finish } = await setUp({ models: [fileModel("film.mp4", { size: 1_000_003 })] });
    const bytes = await bytesAt((await finish("acme/files")).output[0]);
    expect(bytes.length).toBe(1_000_003);
    expect(bytes.every((byte, offset) => byte === offset % 251)).toBe(true);
  });

  it("can be larger than any memory", async () => {
    const { finish } = await setUp({ models: [fileModel("film.mp4", { size: 1e13 })] });
    const response = await fetch((await finish("acme/files")).output[0]);
    const reader = response.body.getReader();
    expect(response.headers.get("content-length")).toBe("10000000000000");
    expect((await reader.read()).done).toBe(false);
    await reader.cancel();
  });

  it("of an image model is a valid PNG, different each time", async () => {
    const { finish } = await setUp();
    const png = await bytesAt((await finish("acme/image")).output);
    const chunks = new Map<string, Buffer>();
    for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
      const end = at + 8 + png.readUInt32BE(at);
      expect(png.readUInt32BE(end)).toBe(crc32(png.subarray(at + 4, end)));
      chunks.set(png.toString("latin1", at + 4, at + 8), png.subarray(at + 8, end));
    }
    expect(png.toString("hex", 0, 8)).toBe("89504e470d0a1a0a");
    expect([...chunks.keys()]).toEqual(["IHDR", "IDAT", "IEND"]);
    expect(inflateSync(chunks.get("IDAT"))).toHaveLength(8 * 9);
    expect(await bytesAt((await finish("acme/image")).output)).not.toEqual(png);
  });
});

describe("a file input", () => {
  it("fails the prediction once the output it names has expired", async () => {
    const { standIn, finish } = await setUp();
    const input = { ...PROMPT, image: (await finish("acme/image")).output };
    expect((await finish("acme/image", input)).status).toBe("succeeded");
    standIn.expire();
    expect(await finish("acme/image", input)).toMatchObject({
      status: "failed",
      error: expect.stringContaining(input.image),
    });
  });

  it("may be an upload, which outlives the hour but not its deletion", async () => {
    const { client, standIn, finish } = await setUp();
    const { id, urls } = await client.files.create(Buffer.from("pixels"));
    standIn.expire();
    expect((await finish("acme/image", { ...PROMPT, image: urls.get })).status).toBe("succeeded");
    await client.files.delete(id);
    expect((await finish("acme/image", { ...PROMPT, image: urls.get })).status).toBe("failed");
  });
});

describe("an upload", () => {
  it.each([
    [99_999_999, 201],
    [100_000_000, 413],
    [102_000_000, 413],
  ])("of %i bytes gets %i", async (size, status) => {
    const { api } = await setUp();
    expect((await api("/files", uploadForm(new Uint8Array(size)))).status).toBe(status);
  });

  it.each([
    ["is no form", { method: "POST", body: "text" }],
    ["has no content", { method: "POST", body: new FormData() }],
    ["has too long a name", uploadForm("x", "é".repeat(128))],
  ])("is refused if it %s", async (_case, request) => {
    const { api, standIn } = await setUp();
    expect((await api("/files", request)).status).toBe(400);
    expect(standIn.uploads).toEqual([]);
  });
});
