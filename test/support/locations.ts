import { withEngine } from "../../src/storage/location.ts";
import { applyMigrations, changeSchema, KNOWN_MIGRATIONS } from "../../src/storage/migrate.ts";
import { scratchDatabase, scratchFolder } from "./resources.ts";

/** The settings of an empty data folder and, on PostgreSQL, an empty database. */
export const newLocation = async (engine = process.env.TEST_ENGINE) => ({
  AGENT_BUS_DATA_DIR: scratchFolder(),
  ...(engine === "postgres" && { DATABASE_URL: await scratchDatabase() }),
});

/** Runs statements in one transaction, behind the server's back, and gives the rows of the last. */
export const sqlOn = (location, ...statements) =>
  withEngine(location, ({ dialect, transact }) =>
    transact(async (connection) => {
      if (dialect === "postgres") await connection.query("set local search_path = agent_bus");
      let result: { rows: unknown[] };
      for (const statement of statements) result = await connection.query(statement);
      return result.rows;
    }),
  );

/** Makes a database as a version with only the first two migrations left it, holding the member `veteran`. */
export async function makeOutdated(location) {
  await withEngine(location, (engine) =>
    changeSchema(engine, (connection) => applyMigrations(engine.dialect, connection, KNOWN_MIGRATIONS.slice(0, 2))),
  );
  await sqlOn(
    location,
    `insert into members (name, id, type, description, toolsets, is_admin, status, created_at)
     values ('veteran', 'agt_1', 'inbox', '', 'bus', 0, 'available', 0)`,
  );
  return { ...location, pending: KNOWN_MIGRATIONS.slice(2) };
}
