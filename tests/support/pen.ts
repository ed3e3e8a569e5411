import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { modelWith, URI } from "./world.js";

/** A model whose "picture" says what was asked and how often, as in `tea #2`. It fails if it is asked to. */
export function pen(name = "acme/pen", extension = "png") {
  const asked = new Map<string, number>();
  const draw = ({ prompt }, { file }) => {
    if (prompt.includes("fail")) throw new Error("out of ink");
    asked.set(prompt, (asked.get(prompt) ?? 0) + 1);
    return file(`out.${extension}`, `${prompt} #${asked.get(prompt)}`);
  };
  return modelWith(name, { prompt: { type: "string" }, image: URI }, draw, { output: URI });
}

/** Gives the text of every file under a folder, by path. An empty folder is listed too, so that none goes unnoticed. */
export function treeOf(dir: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(dir, { recursive: true, encoding: "utf8" }).flatMap((name) => {
      const path = join(dir, name);
      if (statSync(path).isFile()) return [[name, readFileSync(path, "utf8")]];
      return readdirSync(path).length === 0 ? [[`${name}/`, ""]] : [];
    }),
  );
}
