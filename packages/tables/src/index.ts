export { readTable, resolveEncoding } from "./read-table.js";
export { tableOfRecords } from "./records.js";
export { type ColumnType, type Line, MAX_COLUMNS, type Reading, type Table } from "./table.js";
export { csvLines, jsonLines, type RowSource } from "./write.js";
