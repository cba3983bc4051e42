import { dirname } from "node:path";
import { invalid, messageOf } from "#kernel";
import { describeLocation, type Location, type Upgrade, upgradeAt } from "#storage";
import { absolute, readTextFile } from "./user-files.ts";

type Outcome = { database: string } & (Upgrade | { error: string });

/** A `postgres://` URL, or a data folder. Anything else that may hold a password is refused without being shown. */
export function locationOf(text: string, where: string, base = "."): Location {
  if (/^postgres(ql)?:\/\//.test(text)) return { DATABASE_URL: text, AGENT_BUS_DATA_DIR: base };
  if (text.includes("://") || /password=/i.test(text)) {
    throw invalid(`${where} must be a data folder, or start with postgres://. Nothing was changed.`);
  }
  return { AGENT_BUS_DATA_DIR: absolute(text, base) };
}

/** One database to a line. Folders are relative to the list, and `#` starts a comment. */
export function readList(file: string): Location[] {
  const locations = readTextFile(file)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      const entry = line
        .replace(/(^|\s)#.*/, "")
        .trim()
        .replace(/^(["'])(.*)\1$/, "$2");
      return entry ? [locationOf(entry, `Line ${index + 1} of ${file}`, dirname(file))] : [];
    });
  if (locations.length === 0) throw invalid(`${file} names no database. Give one URL or data folder to a line.`);
  return locations;
}

/** Never rejects, so that one database's failure stops no other. */
export async function tryUpgrade(location: Location, options: Parameters<typeof upgradeAt>[1]): Promise<Outcome> {
  const outcome = await upgradeAt(location, options).catch((error) => ({ error: messageOf(error) }));
  return { database: describeLocation(location), ...outcome };
}

export function describeOutcome(outcome: Outcome, dryRun: boolean): string {
  if ("error" in outcome) return `${outcome.database}: FAILED. ${outcome.error}`;
  const { database, migrations, backup } = outcome;
  if (migrations.length === 0) return `${database}: up to date`;
  const saved = backup ? `, after a backup to ${backup}` : "";
  return `${database}: ${dryRun ? "would apply" : "applied"} ${migrations.join(", ")}${saved}`;
}
