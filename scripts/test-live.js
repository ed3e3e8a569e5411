// npm run test:live -- [--yes] [--wait SECONDS] [MODEL...]
import { build } from "./workspace.js";

build({ wantsTemporal: false });
await import("./live/main.js");
