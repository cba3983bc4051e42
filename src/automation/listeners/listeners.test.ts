import { expect, test } from "vitest";
import { openApp } from "#app";
import { DAY, parseSettings, SECOND } from "#kernel";
import { calls, does, fakeNetwork, scratchFolder, startAutomations, until } from "#test";

const listen = (client, event_type, action = does("log"), match = undefined) =>
  client.call("create_listener", { ...action, event_type, match });
const abouts = (log) => log.map(({ about }) => about);

test("a listener hears its type or pattern from when it was made, and only where its filters hold", async () => {
  const bus = await startAutomations();
  const { codex, claude } = bus;
  await codex.call("create_todo", { title: "Before" });
  const [exact, noun, verb, any, filtered, neither] = [
    await listen(codex, "todo.completed"),
    await listen(codex, "todo.*"),
    await listen(codex, "*.created", does("log"), { entity_type: ["todo", "term"] }),
    await listen(codex, "*"),
    await listen(codex, "todo.created", does("log"), { entity_type: "todo", actor: "claude" }),
    await listen(codex, "todo.created", does("log"), { entity_type: "todo", source: "email" }),
  ];
  const { id } = await codex.call("create_todo", { title: "Mine" });
  await claude.call("create_todo", { title: "Theirs", visibility: "workspace" });
  await codex.call("complete_todo", { id });
  await codex.call("update_todo", { id, notes: "Still done" });
  await bus.settle();

  const created = ["todo.created: Mine", "todo.created: Theirs"];
  const all = [...created, "todo.updated: Mine", "todo.completed: Mine", "todo.updated: Mine"];
  expect(abouts(await bus.logOf(exact))).toEqual(["todo.completed: Mine"]);
  expect(abouts(await bus.logOf(noun))).toEqual(all);
  expect(abouts(await bus.logOf(verb))).toEqual(created);
  expect(abouts(await bus.logOf(any))).toEqual(["automation.created by codex", "automation.created by codex", ...all]);
  expect(abouts(await bus.logOf(filtered))).toEqual(["todo.created: Theirs"]);
  expect(await bus.logOf(neither)).toEqual([]);
  expect(await codex.outcome("create_listener", { ...does("log"), event_type: "todo created" })).toBe("invalid");
});

test("the workspace's changes are events that can be filtered and listed", async () => {
  const bus = await startAutomations({ network: fakeNetwork() });
  const { codex, owner } = bus;
  const { id: artifact, collections } = await owner.call("create_artifact", {
    title: "Runbook",
    content: "Restart",
    collection: "Ops",
  });
  await owner.call("update_artifact", { id: artifact, content: "Reboot" });
  await owner.call("create_todo", { title: "Elsewhere", collection: "Home", status: "done" });
  const file = await owner.upload("/files", "notes.txt", "Some notes");
  await owner.call("delete_file", { id: file.id, permanent: true });
  await owner.call("save_link", { url: "https://example.com/" });
  await owner.call("create_chat", { text: "Hello" });
  const heard = async (event_type, match) => (await owner.call("list_events", { event_type, match })).events;

  for (const type of [
    "artifact.created",
    "artifact.updated",
    "file.created",
    "file.deleted",
    "todo.created",
    "todo.completed",
    "link.created",
    "chat.created",
  ])
    expect(await heard(type), type).toHaveLength(1);
  const { collection } = await owner.call("get_collection", { id: collections[0] });
  expect(await heard("collection.item_added")).toHaveLength(2);
  expect(await heard("collection.item_added", { collection_id: collection.id })).toMatchObject([
    {
      entity_type: "artifact",
      entity_id: artifact,
      title: "Runbook",
      data: { item_type: "artifact", item_id: artifact },
    },
  ]);
  expect((await codex.call("list_events", { event_type: "artifact.*" })).events).toEqual([]);

  const first = await owner.call("list_events", { event_type: "artifact.*", limit: 1 });
  const second = await owner.call("list_events", { event_type: "artifact.*", limit: 1, before: first.cursor });
  expect([first, second].map(({ events, more }) => [events[0].type, more])).toEqual([
    ["artifact.updated", true],
    ["artifact.created", false],
  ]);
});

test("a message in the inbox is told apart by its source, and sets off an untrusted run", async () => {
  const bus = await startAutomations();
  const listener = await listen(bus.codex, "message.received", does("run_agent"), { source: "sms" });
  for (const source of ["sms", "whatsapp"]) await bus.codex.call("save_message", { source, text: `Sent by ${source}` });
  await bus.settle();

  expect(await bus.logOf(listener)).toMatchObject([{ status: "ok", trusted: false }]);
  expect(bus.model.heard()).toContain("Sent by sms");
  expect(bus.model.requests[0].tools).toBeUndefined();
});

test("a listener hears only what its owner's key may see, even an administrator's", async () => {
  const bus = await startAutomations({ agents: ["codex", "claude", "gemini"] });
  const { codex, claude, owner } = bus;
  await claude.call("create_room", { name: "elsewhere" });
  const [ofAgent, ofAdmin] = [
    await listen(codex, "*", does("log"), { actor: "claude" }),
    await listen(owner, "*", does("log"), { actor: "claude" }),
  ];
  await claude.call("create_todo", { title: "Private" });
  await claude.call("send_message", { to: "gemini", text: "Between us" });
  await claude.call("send_room_message", { room: "elsewhere", text: "Not for them" });
  await claude.call("send_room_message", { room: "general", text: "For all" });
  await bus.settle();

  const log = await bus.logOf(ofAgent);
  expect(abouts(log)).toEqual(["room.posted by claude"]);
  expect(abouts(await bus.logOf(ofAdmin, owner))).toEqual(["room.posted by claude"]);
  expect(JSON.parse((await bus.ended(log[0])).payload_json)).toMatchObject({
    text: "For all",
    data: { room: "general" },
  });
});

test("{{event}} and its paths are filled in once, and an item is filed", async () => {
  const bus = await startAutomations();
  const { codex } = bus;
  const input = { title: "About {{event.title}}{{event.nothing.here}}", content: "{{event}}" };
  await listen(codex, "todo.created", does("run_tool", { tool: "create_artifact", input }));
  await listen(codex, "todo.created", does("add_to_collection", { collection: "Seen" }));
  const { id } = await codex.call("create_todo", { title: 'A "{{event.actor}}"' });
  await bus.settle();

  const { content } = await codex.call("get_artifact", { id: 'About A "{{event.actor}}"' });
  expect(JSON.parse(content)).toMatchObject({ type: "todo.created", entity_id: id, actor: "codex" });
  expect((await codex.call("get_todo", { id })).collections).toEqual(["Seen"]);
});

test("a listener that feeds itself stops at depth 10", async () => {
  const bus = await startAutomations();
  const listener = await listen(
    bus.codex,
    "todo.created",
    does("run_tool", { tool: "create_todo", input: { title: "Again" } }),
  );
  await bus.codex.call("create_todo", { title: "First" });
  for (let round = 0; round < 12; round++) await bus.settle();

  expect(await bus.todoTitles()).toHaveLength(11);
  expect((await bus.logOf(listener)).at(-1)).toMatchObject({
    status: "skipped",
    depth: 11,
    outcome: expect.stringContaining("loop"),
  });
});

test("a cycle through a listener and a hosted agent stops", async () => {
  const bus = await startAutomations();
  bus.model.otherwise = ({ messages }) =>
    messages.at(-1).role === "tool" ? "Added." : calls("create_todo", { title: "Again" });
  await listen(bus.codex, "todo.created", does("run_agent", { prompt: "Add another" }));
  await bus.codex.call("create_todo", { title: "First" });
  for (let round = 0; round < 12; round++) await bus.settle();

  expect(await bus.todoTitles()).toHaveLength(11);
  expect(bus.model.requests).toHaveLength(20);
});

test("a cycle through mail to a hosted agent stops", async () => {
  const bus = await startAutomations();
  const listener = await listen(bus.codex, "message.sent", does("send_message", { to: "ai", text: "And then?" }), {
    from: "ai",
  });
  await bus.ask(bus.codex, "Begin");
  for (let round = 0; round < 12; round++) await bus.settle();

  expect((await bus.logOf(listener)).map(({ depth, status }) => `${depth} ${status}`)).toEqual(
    [2, 4, 6, 8, 10].map((depth) => `${depth} ok`),
  );
  expect(bus.model.requests).toHaveLength(5);
});

test.each([
  ["mail", "owner", does("send_message", { to: "codex", text: "And then?" })],
  ["a task for its own owner", "codex", does("assign_task", { assignee: "codex", title: "And then?" })],
  ["a hosted agent's report", "owner", does("run_agent", { report_to: "codex" })],
])("a cycle that wakes an outside agent by %s is paused at the cap on a pair", async (_way, owner, action) => {
  const bus = await startAutomations({ settings: { PAIR_CAP: 2, RATE_LIMIT_MAX: 1000 } });
  const listener = await listen(bus[owner], "todo.created", action);
  for (const title of ["A", "B", "C"]) {
    await bus.codex.call("create_todo", { title, visibility: "workspace" });
    await bus.settle();
  }
  expect((await bus.logOf(listener, bus[owner])).map(({ status }) => status)).toEqual(["ok", "ok", "queued"]);
  const [review] = (await bus.owner.call("needs_you")).reviews;
  expect(review).toMatchObject({ kind: "automation_paused", detail: expect.stringContaining("woke codex 2 times") });

  await bus.owner.call("decide_review", { id: review.id, version: review.version, decision: "resume" });
  await bus.settle();
  expect((await bus.logOf(listener, bus[owner])).at(-1).status).toBe("ok");
});

test("a loop that branches is paused long before its depth would end it", async () => {
  const bus = await startAutomations();
  const steps = ["A", "B", "C"].map((title) => ({ tool: "create_todo", input: { title } }));
  const listener = await listen(bus.codex, "todo.created", does("run_tool", { tool: "run_tool", input: { steps } }));
  await bus.codex.call("create_todo", { title: "First" });
  for (let round = 0; round < 12; round++) await bus.settle();

  expect(await bus.codex.call("get_automation", { id: listener.id })).toMatchObject({ state: "paused" });
  expect((await bus.owner.call("needs_you")).reviews).toMatchObject([
    { kind: "automation_paused", detail: expect.stringContaining("loop") },
  ]);
  const { total } = await bus.app.services.db
    .selectFrom("items")
    .select(({ fn }) => fn.countAll().as("total"))
    .executeTakeFirst();
  expect(Number(total)).toBeLessThan(400);
});

test("two listeners for each other's firings come to rest", async () => {
  const bus = await startAutomations();
  const [one, other] = [await listen(bus.codex, "firing.ended"), await listen(bus.codex, "firing.ended")];
  await bus.codex.call("try_automation", { id: one.id, payload: {} });
  for (let round = 0; round < 12; round++) await bus.settle();
  expect([...(await bus.logOf(one)), ...(await bus.logOf(other))]).toHaveLength(11);
});

test("what happens while a listener is off never fires it, and with none on nothing follows the log", async () => {
  const bus = await startAutomations();
  const { codex, app } = bus;
  const followers = () =>
    app.services.db.selectFrom("jobs").select("id").where("kind", "=", "listeners.dispatch").execute();
  expect(await followers()).toEqual([]);
  const { id } = await listen(codex, "todo.created");
  await codex.call("update_automation", { id, enabled: false });
  await codex.call("create_todo", { title: "Unheard" });
  await bus.settle();
  expect(await followers()).toEqual([]);

  await codex.call("update_automation", { id, enabled: true });
  await codex.call("create_todo", { title: "Heard" });
  await bus.settle();
  expect(abouts(await bus.logOf({ id }))).toEqual(["todo.created: Heard"]);
});

test("an event that the command line wrote while no server ran is heard afterwards", async () => {
  const bus = await startAutomations();
  const listener = await listen(bus.codex, "message.sent");
  await bus.stop();
  await bus.cli(["send", "--to", "codex", "From a script"]);
  await bus.start();
  await bus.settle();
  expect(abouts(await bus.logOf(listener))).toEqual(["message.sent by owner"]);
});

test("with two servers each event fires once, in order", async () => {
  const bus = await startAutomations();
  const second = await bus.secondServer();
  const listener = await listen(
    bus.codex,
    "term.created",
    does("run_tool", { tool: "create_todo", input: { title: "{{event.title}}" } }),
  );
  const titles = Array.from({ length: 12 }, (_, index) => `Term ${index + 10}`);
  for (const [index, term] of titles.entries()) {
    await (index % 2 ? second.withToken(bus.codex.token) : bus.codex).call("create_term", {
      term,
      definition: "A word",
    });
    await Promise.all([bus.advance(SECOND), second.advance(0)]);
  }
  await until(
    async () =>
      (await bus.settle().then(() => bus.logOf(listener))).filter(({ status }) => status === "ok").length === 12,
  );
  expect(abouts(await bus.logOf(listener))).toEqual(titles.map((title) => `term.created: ${title}`));
  expect(await bus.todoTitles()).toEqual(titles);
});

test("without background loops, draining the jobs fires listeners and schedules", async () => {
  let now = Date.now();
  const app = await openApp(parseSettings(scratchFolder(), { LOG_LEVEL: "silent" }), { clock: () => now });
  try {
    const call = await app.commandLine();
    await call("create_schedule", {
      ...does("run_tool", { tool: "create_todo", input: { title: "Daily" } }),
      interval_minutes: 1440,
    });
    await call("create_listener", { ...does("add_to_collection", { collection: "Made" }), event_type: "todo.created" });
    await app.jobs.drain();
    expect(await app.jobs.nextDueAt(), "a quiet log leaves nothing to wait for").toBeGreaterThan(now + 60 * SECOND);

    now += DAY;
    await app.jobs.drain();
    now += SECOND;
    await app.jobs.drain();
    expect((await call("list_todos", {})).todos).toMatchObject([{ title: "Daily", collections: ["Made"] }]);
  } finally {
    await app.close();
  }
});
