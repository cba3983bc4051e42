import { join } from "node:path";
import { BusError, invalid, messageOf, type Settings } from "#kernel";
import type { Engine } from "./engine.ts";

export type Location = Pick<Settings, "DATABASE_URL" | "AGENT_BUS_DATA_DIR">;

export const sqliteFile = ({ AGENT_BUS_DATA_DIR }: Location) => join(AGENT_BUS_DATA_DIR, "agent-bus.sqlite3");

/** Fit to print: a URL's password and query are left out. */
export function describeLocation(location: Location): string {
  if (!location.DATABASE_URL) return sqliteFile(location);
  const url = URL.parse(location.DATABASE_URL);
  return url ? `postgres://${url.username && `${url.username}@`}${url.host}${url.pathname}` : "PostgreSQL";
}

/** Only the driver in use is loaded. */
export async function openEngine(location: Location): Promise<Engine> {
  const { DATABASE_URL } = location;
  try {
    if (DATABASE_URL) return await (await import("./postgres.ts")).openPostgres(DATABASE_URL);
    return (await import("./sqlite.ts")).openSqlite(sqliteFile(location));
  } catch (error) {
    const reason = messageOf(error instanceof BusError ? (error.cause ?? error) : error);
    const [place, setting] = DATABASE_URL
      ? ["PostgreSQL", "DATABASE_URL"]
      : [sqliteFile(location), "AGENT_BUS_DATA_DIR"];
    throw invalid(`Cannot open ${place} (${reason}). Check ${setting}.`);
  }
}

/** Opens a database as it is, without upgrading it. */
export async function withEngine<T>(location: Location, work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await openEngine(location);
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
