import { z } from "zod";
import { COLUMN_TYPES, DATE_ORDERS, DECIMALS } from "#workspace/cells";

function knownEncoding(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** All of it is worked out from the file, unless it is given. */
export const ReadOptions = z.object({
  types: z
    .record(z.string(), z.enum(COLUMN_TYPES))
    .optional()
    .describe('In place of inferred types, as {"zip": "text"}'),
  date_order: z.enum(DATE_ORDERS).optional().describe("How to read 03/04/2026, where the file does not show it"),
  decimal: z.enum(DECIMALS).optional().describe("The sign before a fraction, where the file does not show it"),
  sheet: z.string().trim().max(100).optional().describe("Of a workbook. Default: the first with a table"),
  header_row: z.int().min(0).optional().describe("The row with the column names, from 1. 0 for none"),
  last_row: z.int().min(1).optional().describe("The last row to import"),
  delimiter: z
    .string()
    .regex(/^(tab|[\t!#-/:-@^`|~])$/, "must be one punctuation mark, or tab")
    .transform((given) => (given === "tab" ? "\t" : given))
    .optional()
    .describe("One punctuation mark, or tab"),
  encoding: z
    .string()
    .max(40)
    .transform(knownEncoding)
    .pipe(z.string("must name an encoding, such as windows-1252"))
    .optional()
    .describe("Of a CSV that is not UTF-8, such as windows-1252"),
});
export type ReadOptions = z.output<typeof ReadOptions>;

/** Something that the file leaves open. An import is refused until `option` is given as one of the choices. */
export const Question = z.object({
  option: z.enum(["date_order", "decimal"]),
  text: z.string(),
  choices: z.array(z.object({ value: z.string(), reads_as: z.string() })),
});
export type Question = z.output<typeof Question>;
