export { hasSqliteStore } from "./folder.js";
export { openSqliteStore } from "./store.js";
