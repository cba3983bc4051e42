import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe } from "vitest";

export const findProgram = (...names) =>
  names
    .flatMap((name) => [...process.env.PATH.split(delimiter), "/usr/sbin"].map((folder) => join(folder, name)))
    .find(existsSync);

/** A suite that needs more than Node. Without it the suite is skipped, under a name that says what is missing. */
export const suiteNeeding = (requirement, isMet, name, suite) =>
  describe.skipIf(!isMet)(`${name} (needs ${requirement})`, suite);

export const postgresSuite = (name, suite) =>
  suiteNeeding("TEST_DATABASE_URL", process.env.TEST_DATABASE_URL, name, suite);
