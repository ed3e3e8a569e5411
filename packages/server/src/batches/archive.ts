import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import type { RunStore } from "@replicate-agent/engine";
import { isFile } from "@replicate-agent/engine";
import { exportBatch } from "@replicate-agent/engine/internal";
import { makeZip } from "client-zip";

/** Streams a batch's current results as a ZIP file. */
export function archiveOf(store: RunStore, batch: string): ReadableStream<Uint8Array> {
  async function* entries(): AsyncGenerator<{ name: string; input: ReadableStream }> {
    for await (const { path, content } of exportBatch(store, batch)) {
      const bytes = isFile(content)
        ? createReadStream(content.path)
        : Readable.from(content, { objectMode: false });
      yield { name: path, input: Readable.toWeb(bytes) as ReadableStream };
    }
  }
  return makeZip(entries());
}
