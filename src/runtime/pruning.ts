import { type Expression, type ExpressionBuilder, expressionBuilder, type Kysely, type SqlBool, sql } from "kysely";
import { DAY } from "#kernel";
import { seqAtTime, type Tables } from "#storage";
import type { View } from "./context.ts";
import { oldestEventSeq } from "./events/store.ts";
import { hook, on, type Reaction } from "./hooks.ts";
import { IDEMPOTENCY_WINDOW_MS } from "./operations/idempotency.ts";

/** Every other writer waits while a batch is deleted. */
const BATCH_ROWS = 500;

/** One batch of housekeeping. A reaction sets `more` to ask for another straight away. */
export const pruning = hook<{ more: boolean }>("pruning");

type Staleness<Name extends keyof Tables> = (
  row: ExpressionBuilder<Tables, Name>,
  /** `cutoff` is `RETENTION_DAYS` ago. */
  view: View & { cutoff: number },
) => Expression<SqlBool> | Promise<Expression<SqlBool>>;

/**
 * Has a table's stale rows deleted every hour. List it among a feature's reactions, and give the condition an index.
 *
 * @example
 * prunes("pairing_codes", ["hash"], (row, { now }) => row("expires_at", "<", now))
 */
export function prunes<Name extends keyof Tables>(
  table: Name,
  primaryKey: (keyof Tables[Name] & string)[],
  isStale: Staleness<Name>,
): Reaction<{ more: boolean }> {
  const key = sql.join(primaryKey.map((column) => sql.ref(column)));
  return on(pruning, async (change, batch) => {
    const cutoff = change.now - change.settings.RETENTION_DAYS * DAY;
    const stale = await isStale(expressionBuilder<Tables, Name>(), { ...change, cutoff });
    // Kysely cannot type a query on a table that is itself a type parameter.
    const db = change.db as unknown as Kysely<Record<string, object>>;
    const keys = db
      .selectFrom<string>(table)
      .select(primaryKey as never[])
      .where(stale)
      .limit(BATCH_ROWS);
    const { numDeletedRows } = await db
      .deleteFrom<string>(table)
      .where(sql<boolean>`(${key}) in ${keys}`)
      .executeTakeFirstOrThrow();
    if (Number(numDeletedRows) === BATCH_ROWS) batch.more = true;
  });
}

export const RUNTIME_PRUNING = [
  // From the oldest on: a gap in the log would hide from a reader that it has missed something.
  prunes("events", ["seq"], async (row, { db, cutoff }) => {
    const endOfBatch = ((await oldestEventSeq(db)) ?? 0) + BATCH_ROWS - 1;
    return row("seq", "<=", Math.min(await seqAtTime(db, "events", cutoff), endOfBatch));
  }),
  prunes("jobs", ["id"], (row, { cutoff }) => row("run_at", "is", null).and("created_at", "<", cutoff)),
  prunes("idempotency_keys", ["member", "operation", "key"], (row, { now }) =>
    row("created_at", "<=", now - IDEMPOTENCY_WINDOW_MS),
  ),
];
