import { execFile, execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";
import { findProgram, freePort, IS_FULL_RUN, queryPostgres, suiteNeeding } from "#test";

const DEBIAN = "/usr/lib/postgresql";
const onDebian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin/initdb")) : [];
const initdb = findProgram("initdb") ?? onDebian.findLast(existsSync);

/** A suite with a PostgreSQL of its own, which it may stop. It runs whenever the other PostgreSQL suites do. */
export function ownPostgresSuite(name, suite) {
  const isWanted = IS_FULL_RUN || process.env.TEST_DATABASE_URL;
  suiteNeeding("initdb and TEST_DATABASE_URL", initdb && isWanted, name, () => {
    let folder: string;
    let port: number;
    let databases = 0;
    // PostgreSQL refuses to run as root.
    const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
    const owner = () => (process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {});
    const run = (tool, ...args) =>
      promisify(execFile)(join(dirname(initdb), tool), ["-D", "data", ...args], { cwd: folder, ...owner() });

    const postgres = {
      start: () => run("pg_ctl", "-l", "log", "-o", `-p ${port} -k ${folder} -h 127.0.0.1`, "start"),
      /** `immediate` is a crash: the next start replays the log. */
      stop: (mode) => run("pg_ctl", "-m", mode, "stop"),
      async newDatabase() {
        const server = `postgres://postgres@127.0.0.1:${port}`;
        await queryPostgres(`${server}/postgres`, `create database bus_${++databases}`);
        return { DATABASE_URL: `${server}/bus_${databases}` };
      },
    };

    beforeAll(async () => {
      [folder, port] = [mkdtempSync(join(tmpdir(), "agent-bus-test-")), await freePort()];
      const { uid, gid } = owner();
      if (uid) chownSync(folder, uid, gid);
      await run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
      await postgres.start();
    });
    afterAll(() => postgres.stop("immediate").finally(() => rmSync(folder, { recursive: true })));
    suite(postgres);
  });
}
