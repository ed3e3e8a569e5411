import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: { index: "src/index.ts", worker: "src/worker/index.ts", workflows: "src/workflows/index.ts" },
};
