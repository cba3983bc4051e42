import { sql } from "kysely";

/** The SQL tables that hold members' rows, named by an item or not. `isOpen` means without row-level security. */
export async function storesOf({ env, app }) {
  const query = env.DATABASE_URL
    ? sql`select tablename as name, not rowsecurity as "isOpen" from pg_tables where tablename like 'user_table_%'`
    : sql`select name from sqlite_master where name like 'user_table_%'`;
  return (await query.execute(app.services.db)).rows;
}
