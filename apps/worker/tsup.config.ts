import { library } from "../../tsup.base.js";

export default { ...library, entry: ["src/main.ts"], dts: false, banner: { js: "#!/usr/bin/env node" } };
