export const COLUMN_TYPES = {
  sqlite: { dialect: "sqlite", seqKey: "integer primary key", sortedText: "text" },
  postgres: { dialect: "postgres", seqKey: "bigint primary key", sortedText: 'text collate "C"' },
} as const;

/** Statements for either engine. `sortedText` sorts by code point on both, whatever the database's locale. */
export type Migration = (types: (typeof COLUMN_TYPES)[keyof typeof COLUMN_TYPES]) => string[];
