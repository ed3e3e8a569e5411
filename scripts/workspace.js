import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pnpm, root } from "./run.js";
import { whenChanged } from "./when-changed.js";

/** These bring Temporal's SDK, of some hundreds of megabytes. */
const CLUSTER = ["packages/temporal", "apps/worker", "tests/cluster"];

const built = ["packages", "apps"].flatMap((parent) =>
  readdirSync(join(root, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(parent, name)),
);
const within = (folders, ...names) => folders.flatMap((folder) => names.map((name) => join(folder, name)));
const manifests = [
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  ...within([".", "examples", "tests", "tests/cluster", ...built], "package.json"),
];

/**
 * Installs and builds, with Temporal only if it is wanted or is there already. Starting pnpm and turbo takes seconds
 * even when they have nothing to do, so each is skipped when no file that it reads or writes has changed.
 */
export function build({ wantsTemporal }) {
  // npm has laid out the root's dependencies in its own way, and linked none of the workspace.
  if (existsSync(join(root, "node_modules/.package-lock.json")))
    rmSync(join(root, "node_modules"), { recursive: true });

  const isWhole = wantsTemporal || existsSync(join(root, CLUSTER[0], "dist"));
  const [scope, filters] = isWhole
    ? ["all", ""]
    : ["embedded", CLUSTER.map((folder) => `--filter "!./${folder}"`).join(" ")];
  whenChanged(`install-${scope}`, { inputs: manifests, outputs: ["node_modules/.modules.yaml"] }, () =>
    pnpm(`install --frozen-lockfile --prod=false --config.confirm-modules-purge=false ${filters}`),
  );

  const { globalDependencies } = JSON.parse(readFileSync(join(root, "turbo.json"), "utf8"));
  const inputs = [
    "turbo.json",
    ...globalDependencies,
    ...manifests,
    ...within(built, "src", "public", "tsconfig.json", "tsup.config.ts", "vite.config.ts"),
  ];
  whenChanged(`build-${scope}`, { inputs, outputs: within(built, "dist") }, () =>
    pnpm(`exec turbo run build ${filters}`),
  );
}
