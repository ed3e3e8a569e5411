import { cp } from "node:fs/promises";
import { pages } from "@replicate-agent/studio";
import { licenceNotices } from "../../scripts/licence-notices.js";
import { library } from "../../tsup.base.js";

// Everything but the package's own `dependencies` is bundled, so that the CLI starts quickly and installs from git.
export default {
  ...library,
  entry: ["src/main.ts"],
  dts: false,
  esbuildPlugins: [licenceNotices],
  onSuccess: () => cp(pages, "dist/studio", { recursive: true }),
  banner: {
    js: [
      "#!/usr/bin/env node",
      // Bundled CommonJS packages call `require` for Node's own modules.
      'import { createRequire as __createRequire } from "node:module";',
      "const require = __createRequire(import.meta.url);",
    ].join("\n"),
  },
};
