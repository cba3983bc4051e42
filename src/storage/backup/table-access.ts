import type { Connection, Engine } from "../engine.ts";
import type { TableShape } from "./shape.ts";

export type Row = Record<string, unknown>;

export const PAGE_ROWS = 250;

/** Whole tables, found by asking the database, so that one added later needs no code here. */
export interface TableAccess {
  names(connection: Connection): Promise<string[]>;
  /** Without generated columns. */
  shape(connection: Connection, table: string): Promise<TableShape>;
  /** Runs `work` on one unchanging view of the data, while others go on writing. */
  snapshot<T>(engine: Engine, work: (connection: Connection) => Promise<T>): Promise<T>;
  /** Every value is text, a number, bytes or null. */
  pages(connection: Connection, table: TableShape): AsyncGenerator<Row[]>;
  insert(connection: Connection, table: string, columns: string[], rows: unknown[][]): Promise<unknown>;
  /** Lets rows arrive in any order. References are still checked, before the transaction commits. */
  loading(connection: Connection, work: () => Promise<void>): Promise<void>;
  dropAll(connection: Connection): Promise<void>;
}

export const rowsOf = async <T>(connection: Connection, sql: string, ...parameters: unknown[]) =>
  (await connection.query<T>(sql, parameters)).rows;

export const namesFrom = async (connection: Connection, sql: string, ...parameters: unknown[]) =>
  (await rowsOf<{ name: string }>(connection, sql, ...parameters)).map(({ name }) => name);
