export { blankErrorCells } from "./error-cells.js";
export { readTable, resolveEncoding } from "./read-table.js";
export { tableOfRecords } from "./records.js";
export { type ColumnType, MAX_COLUMNS, type ReadOptions, type Table, type TableRow } from "./table.js";
export { csvLines, jsonLines, type RowSource } from "./write.js";
