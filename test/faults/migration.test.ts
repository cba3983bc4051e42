import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, test, vi } from "vitest";
import { upgradeAt } from "#storage";
import { restore } from "#storage/backup";
import { LONG, makeOutdated, newLocation, postgresSuite, report, runCli, scaled, spawnCli, sqlOn, until } from "#test";
import { moments } from "./servers.ts";

const MESSAGES = scaled(5000, 100_000);

/** Large enough for an upgrade to take a while. */
async function outdatedWithMail(engine) {
  const { pending, ...env } = await makeOutdated(await newLocation(engine));
  await sqlOn(
    env,
    "insert into conversations values ('thr_1', null, null, 'veteran', 'veteran', 0, 0, 0, 0)",
    `with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${MESSAGES})
     insert into messages (seq, id, thread_id, sender, recipient, kind, text, hop, via, is_new, deadline_at, created_at)
     select n, 'msg_' || n, 'thr_1', 'veteran', 'veteran', 'request', 'old', 0, 'key', 1, 9000000000000, 0 from numbers`,
    `update sequence set value = ${MESSAGES}`,
  );
  return { env, pending };
}

/** Resolves to whether the kill came before the commit. */
async function killAndCheck(server, { env, pending }) {
  server.child.kill("SIGKILL");
  await server.exited;
  const { migrations } = await upgradeAt(env, { dryRun: true });
  expect([pending, []], "all of the upgrade happened, or none").toContainEqual(migrations);

  expect((await runCli(["list"], { env })).stdout, "the next start finishes it").toContain("veteran");
  expect(await upgradeAt(env, { dryRun: true })).toEqual({ migrations: [] });
  await expectAllMail(env);
  return migrations.length > 0;
}

const expectAllMail = async (env) =>
  expect(await sqlOn(env, "select count(*) as count from messages")).toEqual([{ count: MESSAGES }]);

test("a kill during an upgrade of SQLite, or the backup before it, leaves one version whole", LONG, async () => {
  const kills = moments(scaled(2, 20), scaled(3, 60));
  let interrupted = 0;
  for (const [round, moment] of kills.entries()) {
    const old = await outdatedWithMail("sqlite");
    const folder = join(old.env.AGENT_BUS_DATA_DIR, "backups");
    const backup = join(folder, `before-${old.pending[0]}.backup`);
    const server = spawnCli(["serve", "--port", "0"], old);
    // The folder appears as the backup begins, and the file as the first migration does.
    await vi.waitUntil(() => existsSync(round % 2 ? backup : folder), { interval: 1, timeout: 30_000 });
    await sleep(moment);
    if (await killAndCheck(server, old)) interrupted++;

    expect(readdirSync(folder), "no part of a backup is left over").toHaveLength(1);
    const copy = await newLocation("sqlite");
    await restore(copy, backup);
    await expectAllMail(copy);
  }
  report(`${kills.length} kills during an upgrade of SQLite, ${interrupted} of them before its commit`);
});

postgresSuite("an upgrade of PostgreSQL", () => {
  test("that is killed part of the way through leaves the old version whole", LONG, async () => {
    const old = await outdatedWithMail("postgres");
    const blocker = new pg.Client(old.env.DATABASE_URL);
    await blocker.connect();
    // This stops the upgrade where it first alters an old table, when it has already made new ones.
    await blocker.query("begin; lock table agent_bus.members in access share mode");
    const server = spawnCli(["serve", "--port", "0"], old);
    const blocked = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    await until(async () => (await sqlOn(old.env, blocked)).length > 0);

    server.child.kill("SIGKILL");
    await server.exited;
    await blocker.end();
    expect(await killAndCheck(server, old)).toBe(true);
  });
});
