import { expect, test } from "vitest";
import { HOUR, MINUTE, TOOLSETS } from "#kernel";
import { startBus, texts } from "#test";

test("a paused agent can read, and every write of its is refused on every surface", async () => {
  const { claude, owner, app, register } = await startBus({ agents: ["claude"] });
  const codex = await register("codex", { toolsets: [...TOOLSETS] });
  await owner.call("pause_agent", { name: "codex" });
  await claude.call("send_message", { to: "codex", text: "still delivered" });

  const inbox = await codex.call("read_inbox");

  expect([texts(inbox), inbox.agent_paused]).toEqual([["still delivered"], true]);
  expect(await codex.call("get_briefing")).toMatchObject({ paused: true, next: expect.stringContaining("paused") });
  const writes = app.dispatcher.operations.filter(({ who, effect }) => who === "member" && effect !== "read");
  expect(writes.length).toBeGreaterThan(10);
  for (const { name } of writes) expect(await codex.outcome(name), name).toBe("paused");
  expect(await codex.over("rest").outcome("set_status", { status: "busy" })).toBe("paused");
  expect(await claude.call("whoami")).not.toHaveProperty("agent_paused");
});

test("what comes for a paused agent wakes it only once it is resumed", async () => {
  const { codex, claude, owner } = await startBus();
  const wake = () => codex.call("wait_for_wake", { timeout_seconds: 0 });
  await owner.call("pause_agent", { name: "codex" });
  await claude.call("create_task", { room: "general", title: "Triage", assignee: "codex" });

  expect(await wake()).toMatchObject({ messages: [], tasks: [] });
  await owner.call("resume_agent", { name: "codex" });
  expect((await wake()).tasks).toMatchObject([{ title: "Triage" }]);
});

test("a key that acts for several agents does not write as a paused one", async () => {
  const bus = await startBus();
  const relay = bus.withToken((await bus.admin("create_key", { agent: "claude", allow: ["codex"] })).token);
  await bus.owner.call("pause_agent", { name: "codex" });

  expect(await relay.outcome("set_status", { status: "busy", as_agent: "codex" })).toBe("paused");
  expect(await relay.outcome("set_status", { status: "busy" })).toBe("ok");
});

test("only a person pauses and resumes, one agent or all, and a resumed agent's wait ends", async () => {
  const bus = await startBus();
  const { codex, claude, owner } = bus;
  const ownersKey = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  await owner.call("pause_agent", { name: "codex" });
  expect(await owner.call("pause_all_agents")).toMatchObject({ agents: ["claude"] });
  expect(await owner.outcome("pause_agent", { name: "owner" })).toBe("invalid");
  for (const caller of [codex, ownersKey]) expect(await caller.outcome("resume_all_agents")).toBe("forbidden");
  await bus.restart();
  const wait = codex.call("wait_for_messages");
  await bus.waiting();

  await owner.call("resume_agent", { name: "codex" });

  expect(texts(await wait)).toEqual([expect.stringContaining("Resumed")]);
  const write = (member) => member.outcome("set_status", { status: "busy" });
  expect([await write(codex), await write(claude)]).toEqual(["ok", "paused"]);
  expect(await owner.call("resume_all_agents")).toMatchObject({ agents: ["claude"] });
  expect(await write(claude)).toBe("ok");
});

test("a paused agent keeps its claims, which do not count as stalled", async () => {
  const bus = await startBus();
  const { id } = (await bus.claude.call("create_task", { room: "general", title: "Triage" })).task;
  const status = async () => (await bus.owner.call("get_task", { id })).task.status;
  await bus.codex.call("claim_task", { id });
  await bus.owner.call("pause_agent", { name: "codex" });

  await bus.advance(5 * HOUR);
  await bus.advance(20 * MINUTE);
  await bus.owner.call("resume_agent", { name: "codex" });
  await bus.advance(20 * MINUTE);

  expect([await status(), (await bus.owner.call("needs_you")).reviews]).toEqual(["working", []]);
  await bus.advance(11 * MINUTE);
  expect(await status()).toBe("open");
});
