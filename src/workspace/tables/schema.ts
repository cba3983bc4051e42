import { z } from "zod";
import { JsonObject } from "#kernel";
import type { View } from "#runtime";
import { COLUMN_TYPES, isReservedName, MAX_NAME_CHARS, ROW_ID } from "#workspace/cells";
import { Filing, ItemShape, type Listed, presentItem, Sharing, Title } from "#workspace/items";
import type { TableData } from "./kind.ts";

export const common = {
  who: "member",
  toolset: "workspace",
  argumentAliases: { table: "id", table_id: "id" },
} as const;

export const ColumnRef = z.string().trim().min(1).max(300).describe("A column's name");

export const ColumnName = z
  .string()
  .trim()
  .min(1)
  .max(MAX_NAME_CHARS)
  .refine((name) => !isReservedName(name), `is reserved (${ROW_ID} is each row's own number)`)
  .describe(`Up to ${MAX_NAME_CHARS} characters`);

export const NewColumn = z.object({ name: ColumnName, type: z.enum(COLUMN_TYPES).default("text") });
export type NewColumn = z.output<typeof NewColumn>;

export const Details = z.object({
  name: Title,
  description: z.string().max(4000).optional().describe("Up to 4000 characters"),
  visibility: Sharing,
  ...Filing,
});
export type Details = z.output<typeof Details>;

export const Cells = JsonObject;
export type Cells = z.output<typeof Cells>;

export const ShownColumn = z.object({ name: z.string(), type: z.enum(COLUMN_TYPES) });

export const ShownTable = ItemShape.extend({
  name: z.string(),
  description: z.string(),
  columns: z.array(ShownColumn),
  row_count: z.int(),
});

export const withName = <Shown extends { title: string }>(shown: Shown) => ({ ...shown, name: shown.title });

export const presentTable = async (view: View, item: Listed<TableData>) => withName(await presentItem(view, item));
