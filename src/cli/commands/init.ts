import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { print } from "../output.ts";

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a commented .env with fresh secrets into the data folder (optional)")
    .action(async (_options, command) => {
      const [{ locate }, { conflict, newSecret, SettingsSchema }] = await Promise.all([
        import("../settings.ts"),
        import("#kernel"),
      ]);
      const { folder } = locate(command);
      const file = join(folder, ".env");
      if (existsSync(file)) throw conflict(`${file} exists, and was left as it is. Edit it, or move it away first.`);

      const fresh: Record<string, string> = { ADMIN_SECRET: newSecret("admin"), CRON_SECRET: newSecret("cron") };
      const entries = Object.entries(SettingsSchema.shape).map(([name, shape]) => {
        const line = name in fresh ? `${name}=${fresh[name]}` : `# ${name}=${shape.parse(undefined) ?? ""}`;
        return `# ${shape.description}\n${line}\n`;
      });
      const heading = "# Settings for agent-bus. The environment overrides this file. Quote a value that holds a #.\n";
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(file, [heading, ...entries].join("\n"), { mode: 0o600, flag: "wx" });
      print(command, { file }, () => `Wrote ${file}.`);
    });
}
