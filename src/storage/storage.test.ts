import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { SERVER } from "#kernel";
import { openStorage } from "#storage";
import { newLocation, startBus } from "#test";

test("a database from a newer version is refused, with what to do", async () => {
  const location = await newLocation();
  const storage = await openStorage(location);
  await storage.write(({ db }) =>
    db.insertInto("migrations").values({ name: "9999-future", version: "9.0.0" }).execute(),
  );
  await storage.close();
  await expect(openStorage(location)).rejects.toThrow(/newer agent-bus \(9\.0\.0\).*Upgrade agent-bus/);
});

test("SQLite syncs every commit, and its files and the sealing key are for their owner alone", async () => {
  const { env, app } = await startBus({ engine: "sqlite" });
  const { rows } = await app.services.write(SERVER, ({ db }) => sql`pragma synchronous`.execute(db));
  expect(rows).toEqual([{ synchronous: 2 }]);

  const folder = env.AGENT_BUS_DATA_DIR;
  const files = readdirSync(folder).filter((name) => /sqlite3|\.key/.test(name));
  expect(files).toEqual(expect.arrayContaining(["agent-bus.sqlite3", "agent-bus.sqlite3-wal", "sealing.key"]));
  for (const name of files) expect(statSync(join(folder, name)).mode & 0o777, name).toBe(0o600);
});

test("a file that is no database is refused by its path", async () => {
  const location = await newLocation("sqlite");
  const file = join(location.AGENT_BUS_DATA_DIR, "agent-bus.sqlite3");
  writeFileSync(file, "These are someone's notes, and not a database at all.".repeat(10));
  await expect(openStorage(location)).rejects.toThrow(file);
});

test("a sealing key that is not the database's own stops start-up", async () => {
  const bus = await startBus();
  await expect(bus.restart({ AGENT_BUS_SEALING_KEY: "x".repeat(32) })).rejects.toThrow("AGENT_BUS_SEALING_KEY");
});
