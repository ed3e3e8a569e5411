import { build } from "./workspace.js";

build({ wantsTemporal: true });
