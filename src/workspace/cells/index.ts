// What a table's cell can hold, and how people write it. The file reader and the grid load this, so it imports nothing.
export { DATE_ORDERS, type DateOrder, readMoment } from "./dates.ts";
export { guarded, unguarded } from "./formulas.ts";
export { DECIMALS, type Decimal, readNumber } from "./numbers.ts";
export { EXPECTED, readerFor, type Spelling } from "./readers.ts";
export * from "./types.ts";
export { offsetsIn } from "./zones.ts";
