// Installs and builds. Starting pnpm and turbo takes seconds even when they have nothing to do, so each is skipped
// when no file that it reads or writes has changed.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pnpm, root } from "./run.js";
import { whenChanged } from "./when-changed.js";

const built = ["packages", "apps"].flatMap((parent) =>
  readdirSync(join(root, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(parent, name)),
);
const within = (folders, ...names) => folders.flatMap((folder) => names.map((name) => join(folder, name)));
const manifests = [
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  ...within([".", "examples", "tests", ...built], "package.json"),
];
const { globalDependencies } = JSON.parse(readFileSync(join(root, "turbo.json"), "utf8"));

// npm has laid out the root's dependencies in its own way, and linked none of the workspace.
if (existsSync(join(root, "node_modules/.package-lock.json")))
  rmSync(join(root, "node_modules"), { recursive: true });

whenChanged("install", { inputs: manifests, outputs: ["node_modules/.modules.yaml"] }, () =>
  pnpm("install --frozen-lockfile --prod=false --config.confirm-modules-purge=false"),
);

whenChanged(
  "build",
  {
    inputs: [
      "turbo.json",
      ...globalDependencies,
      ...manifests,
      ...within(built, "src", "tsconfig.json", "tsup.config.ts"),
    ],
    outputs: within(built, "dist"),
  },
  () => pnpm("exec turbo run build"),
);
