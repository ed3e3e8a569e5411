import { existsSync, readFileSync } from "node:fs";
import type { RunStore } from "@replicate-agent/engine";
import { fileDetails, showRun } from "@replicate-agent/engine";
import type { Part } from "./page.js";
import { reportPage } from "./page.js";
import { linkFrom, RunData } from "./run-data.js";

/** Files are put into the page up to this size in all, so that it can be shared by itself. The others are linked. */
const MAX_EMBEDDED_BYTES = 40_000_000;

/** The report of one run, for a page in `dir`. It needs only the journal. */
export async function runReport(
  pages: string,
  store: RunStore,
  id: string,
  dir: string,
): Promise<Iterable<string>> {
  const { data, files } = await new RunData(store).of(await showRun(store, id));

  function* parts(): Generator<Part> {
    // Each step and take is a part of its own, so that no part is too long for one string.
    yield ["run", { ...data, run: { ...data.run, steps: [] }, takes: [] }];
    for (const step of data.run.steps) yield ["step", step];
    for (const take of data.takes) yield ["take", take];

    let room = MAX_EMBEDDED_BYTES;
    for (const file of files) {
      const { bytes } = fileDetails(file);
      const isEmbedded =
        bytes <= room && /^(image|audio|video)\/[\w.+-]+$/.test(file.mediaType) && existsSync(file.path);
      if (isEmbedded) room -= bytes;
      const url = isEmbedded
        ? `data:${file.mediaType};base64,${readFileSync(file.path, "base64")}`
        : linkFrom(dir, file);
      yield ["files", { [file.sha256]: url }];
    }
  }
  return reportPage(pages, parts());
}
