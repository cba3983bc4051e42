import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { SettingsSchema } from "#kernel";
import { scratchFolder } from "#test";
import { loadSettings } from "./settings.ts";

beforeEach(() => {
  for (const name of Object.keys(SettingsSchema.shape)) vi.stubEnv(name, undefined);
  return () => vi.unstubAllEnvs();
});

function load(saved, flags = {}, options = {}) {
  const dataDir = scratchFolder();
  writeFileSync(join(dataDir, ".env"), saved);
  return loadSettings({ optsWithGlobals: () => ({ dataDir, ...options }) }, flags);
}

const CLEAN = "PORT=8080\nOWNER_PASSWORD=café au lait\n";

test.each([
  ["plainly", CLEAN],
  ["by Notepad", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["without a last line break", CLEAN.trim()],
  ["for a shell", "export PORT=8080\nexport OWNER_PASSWORD='café au lait'\n"],
  ["with spaces, quotes and comments", '# mine\n\n  PORT = 8080 # was 80\t\nOWNER_PASSWORD="café au lait"  \n#PORT=1'],
  ["among other programs' settings", `COLOUR=#fff\n${CLEAN}MAX_HOPS=\nnot a setting\n`],
])("a .env saved %s gives the same settings", (_how, saved) => {
  expect(load(saved)).toMatchObject({ PORT: 8080, OWNER_PASSWORD: "café au lait", MAX_HOPS: 10 });
});

test.each([
  ["as UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le"), /saved as UTF-8/],
  ["as Latin-1", Buffer.from(CLEAN, "latin1"), /saved as UTF-8/],
  ["without an equals sign", "\nPORT 8080", /Line 2 .* PORT=value/],
  ["in lower case", "port=8080", /Line 1 .* PORT=value/],
  ["for PowerShell", '$env:PORT = "8080"', /Line 1 .* PORT=value/],
  ["with curly quotes", "OWNER_PASSWORD=“café au lait”", /Line 1 .* curly/],
  ["with an unclosed quote", 'OWNER_PASSWORD="café au lait', /Line 1 .* not closed/],
  ["with a bare # in a value", "OWNER_PASSWORD=café au lait#1", /Line 1 .* in quotes/],
])("a .env saved %s is refused with the cause, and without its values", (_how, saved, cause) => {
  expect(() => load(saved)).toThrow(cause);
  expect(() => load(saved)).not.toThrow("lait");
});

test("a quoted value may hold a # or begin with a quote", () => {
  expect(load('OWNER_PASSWORD="café au lait#1"').OWNER_PASSWORD).toBe("café au lait#1");
  expect(load(`OWNER_PASSWORD="'tis the season"`).OWNER_PASSWORD).toBe("'tis the season");
});

test("a flag beats the environment, which beats the file", () => {
  vi.stubEnv("PORT", "2");
  vi.stubEnv("MAX_HOPS", "2");
  vi.stubEnv("ROOM_AGENT_CAP", "");
  const settings = load("PORT=1\nMAX_HOPS=1\nROOM_AGENT_CAP=1", { PORT: "3", HOST: undefined });
  expect(settings).toMatchObject({ PORT: 3, MAX_HOPS: 2, ROOM_AGENT_CAP: 1 });
});

test("--env-file is read instead of the data folder's own, and must exist", () => {
  const envFile = join(scratchFolder(), "other.env");
  expect(() => load(CLEAN, {}, { envFile })).toThrow(envFile);
  writeFileSync(envFile, "MAX_HOPS=3");
  expect(load(CLEAN, {}, { envFile })).toMatchObject({ PORT: 43123, MAX_HOPS: 3 });
});
