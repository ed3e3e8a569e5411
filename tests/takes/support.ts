import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { showRun } from "@replicate-agent/engine";
import { imageModel } from "@replicate-agent/testing";
import { gate, PAINTER, world } from "../support/world.js";

export const ANIMATOR = "acme/animator";

/** Two of the scenes have the same prompt. */
export const SCENES = ["dawn", "harbour", "harbour", "dusk"];

export const PICTURE = `{ id: picture, agent: ${PAINTER}, with: { prompt: "\${{ item }}" }, estimated_cost: 0.04 }`;
export const CLIP = `{ id: clip, agent: ${ANIMATOR}, input_map: { image: output }, with: { prompt: move }, estimated_cost: 0.5 }`;

export const definitions = (...steps: string[]) =>
  `workflows:\n  - name: demo\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;

/** A workflow that runs these steps for each of the input's scenes. */
export const forScenes = (...steps: string[]) =>
  definitions(`{ id: scenes, foreach: scenes, steps: [${steps.join(", ")}] }`);

/** The workflow `demo` on the stand-in. Its two models can be told to hold or fail their next predictions. */
export async function studio(yaml: string, { files = {}, models = [] } = {}) {
  const obstacles = new Map<string, (input) => unknown>();
  const controlled = (name: string) =>
    imageModel(name, {
      async run(input, { file, id }) {
        await obstacles.get(name)?.(input);
        return file("output.png", id);
      },
    });
  const made = await world({
    durationMs: 0,
    files: { "demo.yaml": yaml, ...files },
    models: [controlled(PAINTER), controlled(ANIMATOR), ...models],
  });
  const { standIn, runtime, dir } = made;
  await made.load("demo.yaml");

  let counted = 0;
  const out = join(dir, "out");
  return {
    ...made,
    out,
    /** The predictions since the last call, each as its model and prompt, sorted. */
    bought() {
      const latest = standIn.predictions.slice(counted);
      counted = standIn.predictions.length;
      return latest.map(({ model, input }) => `${model.replace("acme/", "")} ${input.prompt}`).sort();
    },
    /** Holds a model's predictions until the function that it returns is called. */
    hold(model: string) {
      const { opened, open } = gate();
      obstacles.set(model, () => opened);
      return open;
    },
    /** Fails a model's predictions until the function that it returns is called. */
    fail(model: string, when = (_input) => true) {
      obstacles.set(model, (input) => when(input) && Promise.reject(new Error("out of ink")));
      return () => obstacles.delete(model);
    },
    /** Replaces the workflow with another of the same name. */
    async edit(text: string) {
      writeFileSync(join(dir, "demo.yaml"), text);
      await made.load("demo.yaml");
    },
    /** The hash of the file that each step now has, or else its status, by path. */
    async shown(id: string) {
      const { steps } = await showRun(runtime.store, id);
      return Object.fromEntries(steps.map(({ id, status, value }) => [id, value?.sha256 ?? status]));
    },
    batch: (rows, options = {}) =>
      runtime.batch("demo", { rows, out, key: "id", onEvent: made.onEvent, ...options }),
    results: () =>
      readFileSync(join(out, "results.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

export const hashes = ({ output }) => output.value.map(({ sha256 }) => sha256);

export const approveAll = { onApproval: () => ({ approved: true }) };
