import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { parse } from "dotenv";
import { invalid, parseSettings, type Settings, SettingsSchema, type SettingValues } from "#kernel";
import { notedAddress } from "./listening.ts";
import { absolute, readTextFile } from "./user-files.ts";

const withoutBlanks = (values: SettingValues) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value));

function readEnvFile(file: string): SettingValues {
  const text = readTextFile(file);
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const problem = misreading(line);
    if (problem) throw invalid(`Line ${index + 1} of ${file} ${problem}.`);
  }
  return parse(text);
}

/** The parser refuses nothing: it skips a line that it does not understand, and cuts or keeps more than was meant. */
function misreading(line: string): string | undefined {
  const name = /^\s*(?:export\s+|set\s+|\$env:)?(\w+)/i.exec(line)?.[1]?.toUpperCase() ?? "";
  if (!Object.hasOwn(SettingsSchema.shape, name)) return undefined;
  if (parse(line)[name] === undefined) return `should read ${name}=value`;

  const written = line.replace(/^[^=:]*[=:]/, "");
  if (/^\s*(["'`]).*\1\s*(#.*)?$/.test(written)) return undefined;
  if (/^\s*["'“”‘’„]/.test(written))
    return `has a quote that is curly or not closed. Put ${name}'s value between " and "`;
  if (/^[^#]*(?<!\s)#/.test(written)) return `has a # that would start a comment. Put ${name}'s value in quotes`;
  return undefined;
}

export function locate(command: Command) {
  const { dataDir, envFile } = command.optsWithGlobals<{ dataDir?: string; envFile?: string }>();
  const named = envFile === undefined ? undefined : readEnvFile(absolute(envFile));
  const folder = absolute(dataDir || process.env.AGENT_BUS_DATA_DIR || named?.AGENT_BUS_DATA_DIR || "~/.agent-bus");
  return { folder, named };
}

/**
 * The flags of `serve`, then the environment, then for other commands the running server's address, then the settings
 * file. The current folder's `.env` belongs to the user's own project.
 */
export function loadSettings(command: Command, serveFlags?: SettingValues): Settings {
  const { folder, named } = locate(command);
  const own = join(folder, ".env");
  const fromFile = named ?? (existsSync(own) ? readEnvFile(own) : {});
  const running = serveFlags ? {} : notedAddress(folder);
  const given = { ...withoutBlanks(process.env), ...withoutBlanks(serveFlags ?? {}) };
  return parseSettings(folder, { ...fromFile, ...running, ...given });
}
