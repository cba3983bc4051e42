// `npm run fixture` stores one of everything as this version does, with what many reads then return. It runs under
// Vitest because the stand-ins do.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { KINDS } from "#app";
import { TOOLSETS, VERSION } from "#kernel";
import { headSeq } from "#storage";
import { scratchFolder, startBus } from "#test";
import { backUp } from "../../src/storage/backup/index.ts";
import { sqliteFile } from "../../src/storage/location.ts";
import { outsideWorld } from "./outside.ts";
import { ASSISTANT } from "./scene/assistant.ts";
import { AUTOMATION } from "./scene/automation.ts";
import { BUS } from "./scene/bus.ts";
import { WORKSPACE } from "./scene/workspace.ts";
import { AGENT_BUS_SEALING_KEY, FIXTURES, readStored } from "./stored.ts";

/** The only tables that may be empty. */
const PASSING_STATE = {
  lockouts: "counts wrong passwords for some minutes",
  oauth_assertions: "stops a client's signed assertion from being replayed in the minutes that it lives",
  waker_calls: "counts calls against an hourly quota",
};

async function playScene() {
  const { network, ...outside } = await outsideWorld({ status: 503, headers: { "retry-after": "600" } });
  const bus = await startBus({
    engine: "sqlite",
    toolsets: [...TOOLSETS],
    network,
    settings: { AGENT_BUS_SEALING_KEY },
  });
  /** What stored.test.ts needs to carry on. Steps add to it. */
  const moment = { PUBLIC_URL: bus.url, key: bus.codex.token, cookie: bus.owner.cookie.split("=")[1] };
  const scene = { ...bus, ...outside, moment };
  const reads = [];
  for (const step of [...BUS, ...WORKSPACE, ...ASSISTANT, ...AUTOMATION]) reads.push(...(await step(scene)));
  await bus.advance(0);
  Object.assign(moment, { head: await headSeq(bus.app.services.db), now: bus.now() });
  await bus.stop();
  return { location: bus.env, moment, reads };
}

function expectOneOfEverything(database) {
  const column = (sql) => database.prepare(sql).all().flatMap(Object.values);
  const empty = column("select name from pragma_table_list where schema = 'main' and type = 'table'").filter(
    (name) => !(name in PASSING_STATE) && column(`select 1 from "${name}" limit 1`).length === 0,
  );
  expect(empty, "tables that test/promises/scene leaves empty").toEqual([]);
  expect(column("select distinct kind from items").sort()).toEqual(KINDS.map(({ name }) => name).sort());
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/-(wal|shm)$/.test(entry.name))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

test(`writes the fixture of ${VERSION}`, async () => {
  const folder = join(FIXTURES, VERSION);
  expect(existsSync(folder), `${VERSION} has its fixture, and a released one is never replaced`).toBe(false);

  const { location, moment, reads } = await playScene();
  const source = location.AGENT_BUS_DATA_DIR;
  const database = new DatabaseSync(sqliteFile(location));
  // The log is many times the size of the data.
  database.exec("pragma wal_checkpoint(truncate)");
  expectOneOfEverything(database);
  database.close();

  // From a copy, because some reads write.
  const copy = { AGENT_BUS_DATA_DIR: scratchFolder() };
  cpSync(source, copy.AGENT_BUS_DATA_DIR, { recursive: true });
  const { results, blobs } = await readStored(copy, moment, reads);
  const expected = { moment, blobs, reads: reads.map((read, at) => ({ ...read, result: results[at] })) };

  const contents = [
    ["expected.json", JSON.stringify(expected)],
    ...filesIn(source).map((name) => [join("data", name), readFileSync(join(source, name))]),
  ];
  const namesThisMachine = ([, content]) => [source, import.meta.dirname].some((path) => content.includes(path));
  expect(contents.filter(namesThisMachine).map(([name]) => name)).toEqual([]);
  for (const [name, content] of contents) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, `${name}.gz`), gzipSync(content, { level: 9 }));
  }
  await backUp(location, join(folder, "bus.backup"));
});
