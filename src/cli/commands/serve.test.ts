import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clientFor, runCli, scratchFolder, spawnServer, standIn, texts, until } from "#test";

const oneLine = (pattern) => ({ code: 1, stdout: "", stderr: expect.stringMatching(new RegExp(`^.*${pattern}.*\n$`)) });

test("serve needs no setting, ignores the current folder's .env, and says what to do next", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, ".env"), "DATABASE_URL=not ours\nMAX_HOPS=many\n");
  const server = await spawnServer({ cwd });
  await until(() => server.stdout.includes("agent-bus connect"));
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(server.stdout).toContain(`${server.url}/chat/setup#`);
  expect(existsSync(join(server.home, ".agent-bus", "agent-bus.sqlite3"))).toBe(true);
});

test("after npm start in a clone, the next command is one that works there", async () => {
  const server = await spawnServer({ env: { npm_package_name: "agent-bus" } });
  await until(() => server.stdout.includes("Next"));
  expect(server.stdout).toContain("npm run admin -- connect codex");
});

test("SIGTERM ends an open wait cleanly, loses no acknowledged send, and leaves no text or secret in the log", async () => {
  const env = { AGENT_BUS_DATA_DIR: scratchFolder(), RATE_LIMIT_MAX: "0" };
  const { token } = (await runCli(["register", "--name", "codex", "--json"], { env })).json;
  const first = await spawnServer({ env: { ...env, OWNER_PASSWORD: "a secret password" } });
  const codex = clientFor(first, { token });

  const waiting = codex.call("wait_for_messages");
  // A member's first call records its presence before anything else, so this shows that the wait has arrived.
  await until(async () => (await runCli(["list", "--json"], { env })).json.members[0].last_seen);
  const send = (n) => codex.call("send_message", { to: "owner", text: `secret ${n}` }).then(() => `secret ${n}`);
  const sends = Array.from({ length: 15 }, (_, n) => send(n));
  await Promise.race(sends);
  first.child.kill("SIGTERM");

  const acknowledged = (await Promise.allSettled(sends)).flatMap(({ value }) => value ?? []);
  expect(await waiting).toMatchObject({ messages: [], timed_out: true });
  expect(await first.exited).toBe(0);
  const stored = texts((await runCli(["inbox", "owner", "--json"], { env })).json);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect(first.stderr).toContain('"operation":"wait_for_messages"');
  expect(first.stdout + first.stderr).not.toMatch(new RegExp(`secret|${token}`));
});

test("commands find a server that was started with --port, for as long as it runs and unless PORT is set", async () => {
  const { home, url, child, exited } = await spawnServer({ env: { PORT: "" } }, ["--port", "0"]);
  const target = async (env) => (await runCli(["connect", "codex", "--dry-run", "--json"], { home, env })).json.url;
  expect(await target()).toBe(url);
  expect(await target({ PORT: "5000" })).toBe("http://127.0.0.1:5000");

  child.kill("SIGKILL");
  await exited;
  expect(await target()).toBe("http://127.0.0.1:43123");
});

test("a port in use or a bad setting is one clear line, and stores nothing", async () => {
  const folder = scratchFolder();
  const { port } = new URL((await standIn()).url);
  expect(await runCli(["serve", "--port", port, "--data-dir", folder])).toMatchObject(
    oneLine(`${port}.*in use.*--port`),
  );
  const env = { PORT: "0", WAIT_MAX_SECONDS: "soon" };
  expect(await runCli(["serve", "--data-dir", folder], { env })).toMatchObject(oneLine("WAIT_MAX_SECONDS must be"));
  expect(readdirSync(folder)).toEqual([]);
});

test("init writes a private .env with fresh secrets whose every line works, and never overwrites it", async () => {
  const folder = join(scratchFolder(), "new");
  const file = join(folder, ".env");
  await runCli(["init", "--data-dir", folder]);
  const written = readFileSync(file, "utf8");
  expect([written, statSync(file).mode & 0o777]).toEqual([expect.stringMatching(/^ADMIN_SECRET=\S{32,}$/m), 0o600]);
  expect(await runCli(["init", "--data-dir", folder])).toMatchObject(oneLine("exists"));
  expect(readFileSync(file, "utf8")).toBe(written);

  writeFileSync(file, written.replace(/^# (\w+=)/gm, "$1").replace("OWNER_NAME=owner", "OWNER_NAME=ada"));
  expect((await runCli(["ensure-owner", "--data-dir", folder, "--json"])).json).toMatchObject({ name: "ada" });
});
