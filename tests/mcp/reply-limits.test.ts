import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { tempDir } from "../support/temp.js";
import { modelWith, URI } from "../support/world.js";
import { ONE_CLIENT, project, textIn } from "./support.js";

const MODULE = `import { file, tool } from "@replicate-agent/engine";
  tool({ name: "give" }, ({ names, text }) => ({ text, files: names.map((name) => file(name)) }));
  tool({ name: "fail" }, ({ text }) => { throw new Error(text); });`;

/** The start of a PNG of this size, padded to a length. */
function png(width, height, length = 100) {
  const bytes = Buffer.alloc(length);
  bytes.write("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

async function give(pictures, text = "") {
  const files = Object.fromEntries(pictures.map((bytes, index) => [`${index}.png`, bytes]));
  const { call } = await (await project({ "flows.mjs": MODULE, ...files })).connect(ONE_CLIENT);
  return call("give", { names: Object.keys(files), text });
}

const blocks = (reply, kind) => reply.content.filter(({ type }) => type === kind);

function expectWithinLimits(reply) {
  expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThan(1_000_000);
  expect(JSON.stringify(reply.content.filter(({ type }) => type !== "image")).length).toBeLessThan(50_000);
  expect(JSON.stringify(reply.structuredContent).length).toBeLessThan(50_000);
}

it("only links a picture of over 2,000 pixels a side, or of unknown size", async () => {
  const reply = await give([png(2001, 10), png(10, 2001), png(2000, 2000), Buffer.from("no picture")]);
  expect(blocks(reply, "resource_link")).toHaveLength(4);
  expect(blocks(reply, "image").map(({ data }) => data)).toEqual([png(2000, 2000).toString("base64")]);
});

it("stays within its limits with many files, and says where the rest are", async () => {
  const reply = await give(
    Array.from({ length: 400 }, (_, index) => png(index + 1, 8, 40_000)),
    "狐".repeat(60_000),
  );
  expectWithinLimits(reply);
  expect(blocks(reply, "image").length).toBeGreaterThan(0);
  expect(textIn(reply)).toContain(
    `Only ${blocks(reply, "resource_link").length} of the 400 files are linked`,
  );
});

it("cuts a long error short, and keeps the advice", async () => {
  const { call } = await (await project({ "flows.mjs": MODULE })).connect(ONE_CLIENT);
  const reply = await call("fail", { text: '"\n'.repeat(500_000) });
  expectWithinLimits(reply);
  expect(textIn(reply)).toContain("call runs_resume");
});

it("a server reads .env, and a copied path only inside --allow-dir", async () => {
  const { connect, dir, standIn } = await project(
    { "flows.yaml": "agents: [{ id: edit, model: acme/editor }]", "a b.png": "picture" },
    { models: [modelWith("acme/editor", { image: URI }, () => "done")] },
  );
  writeFileSync(join(dir, ".env"), `REPLICATE_API_TOKEN=${standIn.token}`);
  const cwd = tempDir({ "outside.png": "private" });
  const options = { cwd, flags: ["--allow-dir", dir], env: { REPLICATE_API_TOKEN: undefined } };
  const { call } = await connect({ sdk: "v1", transport: "http" }, options);
  const outside = join(cwd, "outside.png");
  for (const image of [`"${outside}"`, pathToFileURL(outside).href, join(dir, ".env")])
    expect((await call("edit", { image })).structuredContent.error.code).toBe("path_not_allowed");
  const image = pathToFileURL(join(dir, "a b.png")).href;
  expect((await call("edit", { image })).structuredContent.status).toBe("succeeded");
  expect(standIn.predictions).toHaveLength(1);
});
