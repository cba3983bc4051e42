import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { backUp, restore } from "#storage/backup";
import { newLocation, postgresSuite, queryPostgres, scratchFolder, sqlOn, startBus } from "#test";

async function newRole() {
  const name = `role_${randomUUID().replaceAll("-", "")}`;
  await queryPostgres(process.env.TEST_DATABASE_URL, `create role ${name}`);
  onTestFinished(() => queryPostgres(process.env.TEST_DATABASE_URL, `drop role ${name}`));
  return name;
}

/** Grants all that Supabase grants `anon` in a schema that it exposes, and then tries every table. */
async function expectNoAccess(location, role) {
  await sqlOn(
    location,
    `grant usage on schema agent_bus to ${role}`,
    `grant all on all tables in schema agent_bus to ${role}`,
  );
  const asRole = (sql) => sqlOn(location, `set local role ${role}`, sql);
  const tables = (await sqlOn(location, "select tablename from pg_tables where schemaname = 'agent_bus'")).map(
    (row) => row.tablename,
  );
  const everyRow = tables.map((table) => `select '${table}' as name from ${table}`).join(" union ");

  expect(await sqlOn(location, everyRow)).toContainEqual({ name: "messages" });
  expect(await asRole(everyRow)).toEqual([]);
  const guarded = "select from pg_tables where schemaname = 'agent_bus' and rowsecurity";
  expect(await sqlOn(location, guarded), "empty tables are guarded too").toHaveLength(tables.length);
  expect(
    await sqlOn(location, "select viewname from pg_views where schemaname = 'agent_bus'"),
    "a view would read as its owner",
  ).toEqual([]);
  expect(await asRole("update members set is_admin = 1 returning name")).toEqual([]);
  await expect(asRole("insert into server_state values ('x', 'y')")).rejects.toThrow(/row-level security/);
}

postgresSuite("a role like Supabase's anon", () => {
  test("reads and changes no table, whatever it is granted", async () => {
    const role = await newRole();
    // A database of its own, so that the grants go with it.
    const bus = await startBus({ engine: "postgres", settings: await newLocation("postgres") });
    await bus.codex.call("send_message", { to: "claude", text: "private" });
    await expect(sqlOn(bus.env, `set local role ${role}`, "select * from agent_bus.messages")).rejects.toThrow(
      /permission denied/,
    );
    await expectNoAccess(bus.env, role);
  });

  test("nor after a move from SQLite, in a table that no migration makes", async () => {
    const role = await newRole();
    const [bus, target] = [await startBus({ engine: "sqlite" }), await newLocation("postgres")];
    await bus.codex.call("send_message", { to: "claude", text: "private" });
    await sqlOn(bus.env, "create table salaries (amount bigint)", "insert into salaries values (1)");
    await restore(target, (await backUp(bus.env, join(scratchFolder(), "bus.backup"))).file);
    await expectNoAccess(target, role);
  });
});
