import type { Command } from "commander";
import { print, printable } from "../output.ts";
import { withProgress } from "../progress.ts";

const loadBackup = () => Promise.all([import("../settings.ts"), import("#storage/backup"), import("#kernel")]);

/** Elsewhere `-` is a standard stream, and `backup - > FILE` would succeed and leave no backup in FILE. */
async function archivePath(typed: string) {
  if (typed === "-") throw new Error("An archive cannot pass through standard input or output. Name a file.");
  return (await import("../user-files.ts")).absolute(typed);
}

const KEY_AFTER_RESTORE = {
  restored: "The sealing key is in the data folder, as sealing.key.",
  present: "The sealing key that is already set here fits.",
  missing: "The backup holds no sealing key. Before you serve, set AGENT_BUS_SEALING_KEY to the one that was in use.",
};

export function addUpkeepCommands(program: Command): void {
  program
    .command("backup")
    .description("write the database and stored files to one archive, also while the server runs")
    .argument("<file>")
    .option("--without-key", "leave the sealing key out of the archive")
    .action(async (typed, { withoutKey }, command) => {
      const [{ loadSettings }, { backUp }, { plural }] = await loadBackup();
      const file = await archivePath(typed);
      const settings = loadSettings(command);
      const backup = await withProgress((progress) => backUp(settings, file, { withoutKey, progress }));
      print(command, backup, ({ rows, files, holds_sealing_key }) =>
        [
          `Wrote ${plural(rows, "row")} and ${plural(files, "file")} to ${backup.file}.`,
          holds_sealing_key
            ? "It holds the sealing key, and so opens every stored secret. Keep it as you would a password."
            : "It holds no sealing key. Keep the key too: a restored server does not start without it.",
          ...(settings.S3_BUCKET_URL ? ["Files in the S3 bucket are not in it. Back the bucket up as well."] : []),
        ].join("\n"),
      );
    });

  program
    .command("restore")
    .description("load an archive into an empty data folder or database, of either engine")
    .argument("<file>")
    .action(async (typed, _options, command) => {
      const [{ loadSettings }, { restore }, { plural }] = await loadBackup();
      const file = await archivePath(typed);
      const settings = loadSettings(command);
      const restored = await withProgress((progress) => restore(settings, file, progress));
      print(command, restored, ({ rows, files, taken_at, database, sealing_key }) =>
        [
          `Restored ${plural(rows, "row")} and ${plural(files, "file")}, as of ${taken_at}, into ${database}.`,
          KEY_AFTER_RESTORE[sealing_key],
        ].join("\n"),
      );
    });

  program
    .command("migrate")
    .description("upgrade this database, or several, without starting a server")
    .argument("[databases...]", "postgres:// URLs or data folders (default: the one that is set)")
    .option("--list <file>", "read them from a file, one to a line")
    .option("--dry-run", "say what would be applied, and change nothing")
    .action(migrate);
}

async function migrate(databases: string[], options: { list?: string; dryRun?: boolean }, command: Command) {
  const [{ loadSettings }, { describeOutcome, locationOf, readList, tryUpgrade }] = await Promise.all([
    import("../settings.ts"),
    import("../migrate.ts"),
  ]);
  const { list, dryRun = false } = options;
  const named = [
    ...databases.map((text, index) => locationOf(text, `Argument ${index + 1}`)),
    ...(list === undefined ? [] : readList(list)),
  ];
  const isJson = command.optsWithGlobals().json;

  const outcomes = [];
  for (const location of named.length > 0 ? named : [loadSettings(command)]) {
    const outcome = await tryUpgrade(location, { dryRun, mustExist: named.length > 0 });
    outcomes.push(outcome);
    if (!isJson) console.log(printable(describeOutcome(outcome, dryRun)));
  }
  if (isJson) print(command, { dry_run: dryRun, databases: outcomes }, String);

  const failed = outcomes.filter((outcome) => "error" in outcome).length;
  if (failed > 0) throw new Error(`${failed} of ${outcomes.length} failed, and each of those was left as it was.`);
}
