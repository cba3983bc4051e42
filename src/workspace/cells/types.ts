export const COLUMN_TYPES = ["text", "longtext", "number", "integer", "boolean", "date", "datetime", "json"] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export const isText = (type: ColumnType) => type === "text" || type === "longtext";
export const isNumeric = (type: ColumnType) => type === "number" || type === "integer";
export const isDated = (type: ColumnType): type is "date" | "datetime" => type === "date" || type === "datetime";

// The first two are a spreadsheet's own limits, so that every table can be exported to one.
export const MAX_ROWS = 1_048_575;
export const MAX_CELL_CHARS = 32_767;
export const MAX_COLUMNS = 200;
export const MAX_NAME_CHARS = 100;

/** A row's own number, beside its columns. */
export const ROW_ID = "_id";

/** Names that differ only in case, spacing or the encoding of an accent are one name. */
export const foldName = (name: string) => name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

/** Rows are objects keyed by column name, and `__proto__` would not survive as a key. */
export const isReservedName = (name: string) => [ROW_ID, "__proto__"].includes(foldName(name));
