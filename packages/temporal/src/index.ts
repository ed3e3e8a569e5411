export {
  type ConnectOptions,
  connectTemporal,
  createTemporalRuntime,
  type TemporalRuntimeOptions,
} from "./client/connect.js";
export type { TemporalOptions } from "./client/server.js";
