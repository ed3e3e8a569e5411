// Packs every published package into `tarballs/`. `npm pack` would leave `workspace:` and `catalog:` in the manifests.
import "./build.js";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pnpm, root } from "./run.js";

rmSync(join(root, "tarballs"), { recursive: true, force: true });
pnpm('--filter "./packages/*" --filter "./apps/*" --loglevel warn pack --pack-destination tarballs');
