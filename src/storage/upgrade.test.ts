import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeOutdated, newLocation, sqlOn } from "#test";
import { backUp, restore } from "./backup/index.ts";
import { upgradeAt } from "./upgrade.ts";

const outdated = async (engine) => makeOutdated(await newLocation(engine));
const pendingIn = async (location) => (await upgradeAt(location, { dryRun: true })).migrations;

test("a dry run names what is missing and changes nothing; a real one applies it once", async () => {
  const old = await outdated();
  expect(await pendingIn(old)).toEqual(old.pending);
  expect(existsSync(join(old.AGENT_BUS_DATA_DIR, "backups"))).toBe(false);
  expect((await upgradeAt(old, {})).migrations).toEqual(old.pending);
  expect(await upgradeAt(old, {})).toEqual({ migrations: [] });
});

test("a migration that fails leaves the old schema whole", async () => {
  const old = await outdated();
  await sqlOn(old, "create table reservations (in_the_way text)");
  await expect(upgradeAt(old, {})).rejects.toThrow(/already exists/);
  expect(await pendingIn(old)).toEqual(old.pending);
  await sqlOn(old, "drop table reservations");
  expect((await upgradeAt(old, {})).migrations).toEqual(old.pending);
});

test("SQLite is backed up before an upgrade, and that backup restores", async () => {
  const old = await outdated("sqlite");
  const { backup } = await upgradeAt(old, {});
  const target = await newLocation();
  expect(await restore(target, backup)).toMatchObject({ migrations: old.pending });
  expect(await sqlOn(target, "select name from members")).toEqual([{ name: "veteran" }]);
  expect(await pendingIn(target)).toEqual([]);
});

test("a new database needs no backup, and can still be restored into", async () => {
  const [old, fresh] = [await outdated(), await newLocation()];
  expect((await upgradeAt(fresh, {})).backup).toBeUndefined();
  const { file } = await backUp(old, join(old.AGENT_BUS_DATA_DIR, "old.backup"));
  expect(await pendingIn(old)).toEqual(old.pending);
  await restore(fresh, file);
  expect(await sqlOn(fresh, "select name from members")).toEqual([{ name: "veteran" }]);
});
