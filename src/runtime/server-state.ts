import type { Db } from "#storage";

declare module "#storage" {
  interface Tables {
    server_state: { name: string; value: string };
  }
}

/** One named value that all servers on a database share. */
export function serverState<Value>(name: string) {
  return {
    async get(db: Db): Promise<Value | undefined> {
      const row = await db.selectFrom("server_state").select("value").where("name", "=", name).executeTakeFirst();
      return row && JSON.parse(row.value);
    },
    async set(db: Db, next: Value): Promise<void> {
      const value = JSON.stringify(next);
      await db
        .insertInto("server_state")
        .values({ name, value })
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
        .execute();
    },
  };
}
