import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: { index: "src/index.ts", cluster: "src/cluster/index.ts", scheduler: "src/scheduler.ts" },
};
