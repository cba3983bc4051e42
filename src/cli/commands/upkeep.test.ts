import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { freePort, makeOutdated, newLocation, runCli, scratchFolder, startBus } from "#test";

test("backup and restore say what they did, and what became of the sealing key", async () => {
  const bus = await startBus();
  const [file, folder] = [join(scratchFolder(), "bus.backup"), join(scratchFolder(), "new")];
  expect((await bus.cli(["backup", file])).stdout).toMatch(/Wrote \d+ rows and 0 files.*\nIt holds the sealing key/);
  const restored = await runCli(["restore", file, "--data-dir", folder]);
  expect(restored.stdout).toMatch(/Restored \d+ rows.*\nThe sealing key is in the data folder/);

  const again = await runCli(["restore", file, "--data-dir", folder]);
  expect(again).toMatchObject({ code: 1, stdout: "" });
  expect(again.stderr).toMatch(/error: .* is in use for other data[^\n]*\n$/);
});

test("migrate goes through a list as Windows saves it, past a failure, and shows no password", async () => {
  const [first, second] = [await makeOutdated(await newLocation()), await makeOutdated(await newLocation())];
  const list = join(scratchFolder(), "databases.txt");
  const lines = [
    "\uFEFF# our tenants",
    `"${first.AGENT_BUS_DATA_DIR}"  # quoted`,
    `postgres://bus:hunter2@127.0.0.1:${await freePort()}/gone`,
    "",
    `  ../${basename(second.AGENT_BUS_DATA_DIR)}`,
  ];
  writeFileSync(list, lines.join("\r\n"));

  const dry = await runCli(["migrate", "--list", list, "--dry-run"]);
  expect(dry.stdout).toMatch(/would apply 003.*\n.*gone: FAILED.*\n.*would apply 003/);

  const { code, stdout, stderr } = await runCli(["migrate", "--list", list, "--json"]);
  expect(JSON.parse(stdout).databases).toMatchObject([
    { migrations: first.pending, backup: expect.stringContaining("before-003") },
    { error: expect.stringContaining("Cannot open PostgreSQL") },
    { migrations: second.pending },
  ]);
  expect(code).toBe(1);
  expect(stderr).toContain("1 of 3 failed");
  expect(dry.stdout + stdout + stderr).not.toContain("hunter2");
});

test("an archive's name may start with ~, and may not be -", async () => {
  const { home } = await runCli(["ensure-owner"]);
  expect((await runCli(["backup", "~/bus.backup", "--json"], { home })).json.file).toBe(join(home, "bus.backup"));
  const refused = { code: 1, stdout: "", stderr: expect.stringContaining("Name a file") };
  expect(await runCli(["backup", "-"], { home })).toMatchObject(refused);
});
