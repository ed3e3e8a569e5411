import { createHash } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const SIDE = 8;
const BIT_DEPTH = 8;
const NO_FILTER = 0;

/** A valid 8 by 8 greyscale PNG whose 64 pixels are a hash of the seed. */
export function noisePng(seed: string): Uint8Array {
  const pixels = createHash("sha512").update(seed).digest();
  const rows = Array.from({ length: SIDE }, (_, row) => [
    NO_FILTER,
    ...pixels.subarray(row * SIDE, (row + 1) * SIDE),
  ]);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([uint32(SIDE), uint32(SIDE), Buffer.of(BIT_DEPTH, 0, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.from(rows.flat()))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const checked = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), checked, uint32(crc32(checked))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
