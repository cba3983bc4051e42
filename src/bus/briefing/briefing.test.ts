import { expect, test } from "vitest";
import { PAGE_CHARS } from "#kernel";
import { startBus, texts } from "#test";

test("a briefing shows requests both ways, tasks with their blockers, plans, rooms and who is around", async () => {
  const { codex, claude, owner } = await startBus();
  await claude.call("set_status", { status: "busy", text: "on the parser" });
  await claude.call("send_message", { to: "codex", text: "Which port?" });
  await codex.call("send_message", { to: "claude", text: "Is the schema final?" });
  const steps = [
    { title: "Schema", assignee: "claude" },
    { title: "Routes", assignee: "codex", depends_on: [1] },
  ];
  const { plan } = await claude.call("propose_plan", { room: "general", title: "API", summary: "v2", tasks: steps });
  await owner.call("approve_plan", { id: plan.id, version: plan.version });

  expect(await codex.call("get_briefing")).toMatchObject({
    agent: "codex",
    paused: false,
    unseen_mail: 1,
    requests_to_you: [{ from: "claude", preview: "Which port?", seen: false, untrusted: true }],
    requests_from_you: [{ to: "claude", preview: "Is the schema final?", untrusted: false }],
    tasks: [{ title: "Routes", waiting_on: ["AB-101"] }],
    plans: [{ id: plan.id, status: "executing", steps: 2, steps_done: 0 }],
    rooms: [{ name: "general", unread: 1 }],
    agents: expect.arrayContaining([
      expect.objectContaining({ name: "claude", status_text: "on the parser", online: true, untrusted: true }),
    ]),
    next: expect.stringContaining("read_inbox"),
    more: false,
  });
});

test("a briefing marks nothing as seen, and its cursor passes no unseen mail", async () => {
  const { codex, claude } = await startBus();
  await claude.call("send_message", { to: "codex", text: "for your notes", kind: "note" });

  const { cursor } = await codex.call("get_briefing");

  expect((await codex.call("get_briefing")).unseen_mail).toBe(1);
  expect(texts(await codex.call("read_inbox", { since: cursor }))).toEqual(["for your notes"]);
});

test("a wait from the briefing's cursor returns only what came after it", async () => {
  const bus = await startBus();
  await bus.claude.call("send_room_message", { room: "general", text: "@codex an old task" });
  const { cursor, next } = await bus.codex.call("get_briefing");
  const wait = bus.codex.call("wait_for_messages", { since: cursor });
  await bus.waiting();

  await bus.claude.call("send_message", { to: "codex", text: "news" });

  expect(next).toContain("AB-101");
  expect(await wait).toMatchObject({ messages: [{ text: "news" }], tasks: [], rooms: [] });
});

test("a long backlog stays on one page, and leaves room for every list", async () => {
  const { codex, claude } = await startBus();
  await codex.call("send_message", { to: "claude", text: "mine" });
  for (let n = 0; n < 25; n++)
    await claude.call("send_message", { to: "codex", text: `@codex ${"long ".repeat(900)}` });

  const briefing = await codex.call("get_briefing");

  expect(JSON.stringify(briefing).length).toBeLessThan(PAGE_CHARS);
  expect(briefing).toMatchObject({ more: true, left_out: ["requests_to_you", "tasks"], unanswered: 25 });
  expect(briefing.requests_from_you).toHaveLength(1);
  expect(briefing.agents).toHaveLength(2);
});

test("a briefing shows nothing from other members' threads or from rooms that the caller is not in", async () => {
  const bus = await startBus();
  const grok = await bus.register("grok");
  await bus.codex.call("send_message", { to: "claude", text: "private" });
  const tasks = [{ title: "Step", assignee: "claude" }];
  await bus.codex.call("propose_plan", { room: "general", title: "Plan", summary: "private", tasks });

  expect(await grok.call("get_briefing")).toMatchObject({
    requests_to_you: [],
    requests_from_you: [],
    plans: [],
    rooms: [],
  });
});
