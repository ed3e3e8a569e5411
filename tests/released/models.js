import { hash } from "node:crypto";
import { crc32 } from "node:zlib";

/** The version of `acme/editor` that the stored runs began with. */
export const EDITOR_VERSION = "1".repeat(64);

const TEXT = { type: "string" };
const URI = { type: "string", format: "uri" };
const TOKENS = {
  type: "array",
  items: TEXT,
  "x-cog-array-type": "iterator",
  "x-cog-array-display": "concatenate",
};

/**
 * Models for the stand-in, whose answers say when they were bought: `old(tea)` by the release, and `new(tea)` by a
 * test. Their versions and schemas are written out, so that they stay as the release saw them.
 *
 * @param {"old" | "new"} age
 * @param {(prompt: string) => unknown} before May throw to fail a prediction, or wait to keep it running.
 */
export function models(age, before = () => {}) {
  const model = (name, inputs, Output) => ({
    name,
    version: hash("sha256", `${name}:0`),
    schemas: {
      Input: { type: "object", required: ["prompt"], properties: { prompt: TEXT, ...inputs } },
      Output,
    },
    async run({ prompt }, { file }) {
      await before(prompt);
      const answer = `${age}(${prompt})`;
      return Output === URI ? file("output.png", picture(answer)) : [answer];
    },
  });
  return [
    model("acme/writer", {}, TOKENS),
    model("acme/analyst", { token: TEXT, api_key: TEXT }, TOKENS),
    model("acme/painter", { image: URI }, URI),
    { ...model("acme/editor", { image: URI, mask: URI }, URI), official: false, version: EDITOR_VERSION },
  ];
}

/** A PNG of one pixel that carries `label`. It is not compressed, so every zlib gives the same bytes. */
export function picture(label) {
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.from("00000001000000010800000000", "hex")),
    chunk("tEXt", Buffer.from(`Title\0${label}`, "latin1")),
    chunk("IDAT", Buffer.from("7801010200fdff008000820081", "hex")),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}
