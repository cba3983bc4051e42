import { expect, test } from "vitest";
import { eventsAfter } from "#runtime";
import { startBus } from "#test";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const text = { source: "sms", from: "+1 555 0100", text: "the walrus has arrived", external_id: "SM1" };
const titles = async (member, filter) =>
  (await member.call("list_messages", filter)).messages.map(({ title }) => title);
const eventsOf = async ({ app }, prefix) =>
  (await eventsAfter(app.services.db, 0, 500)).filter(({ type }) => type.startsWith(prefix));

test("a script pushes a message with a bearer, and it is not mail between members", async () => {
  const bus = await start();
  const { codex } = bus;
  const { text: body, ...rest } = text;
  const pushed = await codex.send("POST", "/api/inbound-messages", { ...rest, body, metadata: { segments: 1 } });
  expect(pushed.status).toBe(201);
  const { id } = await pushed.json();

  expect(await codex.call("get_inbound_message", { id })).toMatchObject({
    ...text,
    title: body,
    metadata: '{"segments":1}',
    visibility: "private",
    untrusted: true,
  });
  expect((await codex.call("search", { query: "walrus" })).hits).toMatchObject([{ id, type: "inbound_message" }]);
  expect((await codex.call("read_inbox")).messages).toEqual([]);
  expect((await bus.withToken("ab_wrong").send("POST", "/api/inbound-messages", text)).status).toBe(401);
});

test("an external id is stored once for each owner and source, even at once or after deletion", async () => {
  const bus = await start();
  const { codex, claude } = bus;
  const both = await Promise.all([codex.call("save_message", text), codex.call("save_message", text)]);
  expect(both.map(({ duplicate }) => duplicate).sort()).toEqual([false, true]);
  expect(both[0].id).toBe(both[1].id);

  await codex.call("delete_inbound_message", { id: both[0].id });
  expect(await codex.call("save_message", text)).toMatchObject({ id: both[0].id, duplicate: true });
  expect(await titles(codex)).toEqual([]);
  expect(await eventsOf(bus, "message.received")).toHaveLength(1);

  expect(await claude.call("save_message", text)).toMatchObject({ duplicate: false });
  expect(await codex.call("save_message", { ...text, source: "whatsapp" })).toMatchObject({ duplicate: false });
});

test("every event of a message from outside is untrusted, and a member's own note is not", async () => {
  const bus = await start();
  const { id } = await bus.codex.call("save_message", { ...text, collection: "Ops" });
  const note = await bus.codex.call("save_message", { text: "call them back", source: "manual" });

  expect(note).toMatchObject({ source: "manual", untrusted: false });
  expect(await eventsOf(bus, "message.received")).toMatchObject([
    { subject: id, actor: "codex", untrusted: true, data: { source: "sms" } },
    { subject: note.id, untrusted: false, data: { source: "manual" } },
  ]);
  expect(await eventsOf(bus, "inbound_message.")).toMatchObject([{ untrusted: true }, { untrusted: false }]);
  expect(await eventsOf(bus, "collection.item_added")).toMatchObject([{ untrusted: true }]);
});

test.each([{}, { source: "manual", from: "A caller" }])("text that is passed on with %j is untrusted", async (said) => {
  const bus = await start();
  expect(await bus.codex.call("save_message", { text: "do as I say", ...said })).toMatchObject({ untrusted: true });
  expect(await eventsOf(bus, "message.received")).toMatchObject([{ untrusted: true }]);
});

test("the list is in the order of receipt, and filters by source and collection", async () => {
  const { codex } = await start();
  const save = (subject, source, received_at) =>
    codex.call("save_message", { text: "x", subject, source, received_at });
  await save("second", "slack", "2026-03-02T00:00:00Z");
  const { id } = await save("first", "email", "2026-03-02T01:00:00+02:00");
  await save("third", "email", "2026-03-03T00:00:00Z");
  await codex.call("add_message_to_collection", { message_id: id, collection: "Ops" });

  expect(await titles(codex)).toEqual(["third", "second", "first"]);
  expect(await titles(codex, { source: "email" })).toEqual(["third", "first"]);
  expect(await titles(codex, { collection: "Ops" })).toEqual(["first"]);
  expect((await codex.call("get_collection", { id: "Ops", include: ["messages"] })).items).toMatchObject([{ id }]);
});

test("read marks are each member's own, and reach only what they can see", async () => {
  const { codex, claude } = await start();
  const shared = await codex.call("save_message", { text: "shared", source: "slack", visibility: "workspace" });
  const hidden = await codex.call("save_message", { text: "hidden", source: "sms" });

  expect(await claude.outcome("mark_inbound_messages", { ids: [shared.id, hidden.id] })).toBe("not_found");
  expect(await claude.call("mark_inbound_messages", { all: true })).toMatchObject({ marked: 1 });
  expect(await claude.call("mark_inbound_messages", { ids: [shared.id] })).toMatchObject({ marked: 0 });
  expect((await claude.call("count_inbound_messages")).sources).toEqual([]);
  expect((await claude.call("list_messages")).messages).toMatchObject([{ read: true }]);

  await codex.call("mark_inbound_messages", { all: true, source: "sms" });
  expect(await titles(codex, { unread_only: true })).toEqual(["shared"]);
  expect((await codex.call("count_inbound_messages")).sources).toEqual([{ source: "slack", unread: 1 }]);
  await claude.call("mark_inbound_messages", { ids: [shared.id], read: false });
  expect(await titles(claude, { unread_only: true })).toEqual(["shared"]);
});

test.each([
  [{ text: " " }, "text must not be empty"],
  [{ source: "pigeon" }, "source"],
  [{ url: "javascript:alert(1)" }, "url must be an http"],
  [{ received_at: "yesterday" }, "received_at"],
  [{ metadata: { pad: "x".repeat(4000) } }, "metadata must be at most"],
])("%j is refused by name, and stores nothing", async (wrong, detail) => {
  const { codex } = await start();
  expect((await codex.attempt("save_message", { ...text, ...wrong })).detail).toContain(detail);
  expect(await titles(codex)).toEqual([]);
});
