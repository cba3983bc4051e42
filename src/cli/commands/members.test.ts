import { expect, test } from "vitest";
import { startBus } from "#test";

const run = (bus, line) => bus.cli(line.split(" "));

test("a running server obeys register, seed-room and revoke at once", async () => {
  const bus = await startBus();
  const { json } = await run(
    bus,
    "register --name Grok --type grok --toolsets bus,workspace --description news --json",
  );
  expect(json).toEqual({ name: "grok", id: expect.any(String), token: expect.stringMatching(/^ab_/) });
  const grok = bus.withToken(json.token);
  await run(bus, "seed-room --name general --members owner,grok");
  expect((await grok.call("list_rooms")).rooms).toMatchObject([{ members: ["claude", "codex", "grok", "owner"] }]);

  await run(bus, "revoke --name grok");
  expect(await grok.outcome("whoami")).toBe("unauthorized");
  expect((await run(bus, "list")).stdout).toMatch(/^grok +grok +revoked .* news$/m);
});

test("keys are created, listed without their secrets, and revoked", async () => {
  const bus = await startBus();
  const { json } = await run(bus, "keys create laptop --agent owner --allow codex,claude --json");
  expect(json).toEqual({ name: "laptop", agent: "owner", token: expect.stringMatching(/^ab_/) });
  expect(await bus.withToken(json.token).call("whoami", { as_agent: "claude" })).toMatchObject({ agent: "claude" });

  const { stdout } = await run(bus, "keys list");
  expect([/^laptop +owner +codex,claude/m.test(stdout), stdout.includes("ab_")]).toEqual([true, false]);
  await run(bus, "keys revoke laptop");
  expect(await bus.withToken(json.token).outcome("whoami")).toBe("unauthorized");
});

test.each([
  ["register --name codex --json", "already registered"],
  ["seed-room --name design --members codex,claud", "claude"],
  ["register", "--name"],
  ["approve pln_1", "unknown command"],
])("`%s` fails in one line that says %j, and stores nothing", async (line, words) => {
  const bus = await startBus();
  const { cursor: since } = await bus.owner.call("list_changes");
  const { code, stdout, stderr } = await run(bus, line);
  expect([code, stdout, stderr.trimEnd().split("\n")]).toEqual([1, "", [expect.stringContaining(words)]]);
  expect((await bus.owner.call("list_changes", { since })).events).toEqual([]);
});
