// npm runs this after `npm install` in a clone, and before it packs a clone for an install from git.
// pnpm runs it too, at the end of the very install that the build starts.
import { build } from "./workspace.js";

if (!process.env.npm_config_user_agent?.startsWith("pnpm/")) build({ wantsTemporal: false });
