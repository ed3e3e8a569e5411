// A work has a `title` and a `report({ name, peers })`, which gives paragraphs of Markdown. It measures through
// `takeSample`, which calls its `sample(dir, ...args)` in a fresh process, with an empty folder.

const LOADERS = {
  "chain-disk": () => import("./chain.js"),
  "fan-out": () => import("./fan-out.js"),
  "many-runs": () => import("./many-runs.js"),
  "uneven-dag": () => import("./uneven-dag.js"),
  import: () => import("./import.js"),
  "scale-run": () => import("./scale-run.js"),
  predictions: () => import("./predictions.js"),
  "rate-limits": () => import("./rate-limits.js"),
  help: () => import("./help.js"),
  download: () => import("./download.js"),
  cluster: () => import("./cluster.js"),
  batch: () => import("./batch.js"),
  "large-answers": () => import("./large-answers.js"),
  media: () => import("./media.js"),
  "tool-loop": () => import("./tool-loop.js"),
  service: () => import("./service.js"),
  studio: () => import("./studio.js"),
};

export const WORKS = Object.keys(LOADERS);
/** `cluster` needs Temporal, `media` ffmpeg and `studio` Chromium, so they run only when named. */
export const DEFAULT_WORKS = WORKS.filter((name) => !["cluster", "media", "studio"].includes(name));

export function loadWork(name) {
  return LOADERS[name]();
}
