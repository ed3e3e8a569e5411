import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: { index: "src/index.ts", internal: "src/internal.ts", scheduler: "src/scheduler.ts" },
};
