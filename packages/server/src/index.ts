export { type Api, createApi } from "./api.js";
export type { ApiOptions, ServeApiOptions } from "./options.js";
export { type ServedApi, serveApi } from "./serve.js";
export type * from "./types.js";
