import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** An esbuild plugin that writes the licences of the packages in a bundle beside it, as those licences require. */
export const licenceNotices = {
  name: "licence-notices",
  setup({ initialOptions: { outdir }, onEnd }) {
    onEnd(({ metafile }) => {
      if (!metafile) return;
      const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
      const folders = new Set(bundled.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
      mkdirSync(outdir, { recursive: true });
      writeFileSync(join(outdir, "THIRD-PARTY-NOTICES.txt"), [...folders].map(noticeOf).sort().join("\n\n"));
    });
  },
};

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const text =
    files.map(read).join("\n\n") ||
    `By ${author?.name ?? author ?? "its authors"}. It ships no licence file; the terms are at https://spdx.org/licenses/${license}.`;
  return `=== ${name} ${version} (${license}) ===\n\n${text}\n`;
}
