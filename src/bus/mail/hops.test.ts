import { expect, test } from "vitest";
import { startBus } from "#test";

/** A thread between `sender` and claude that has reached MAX_HOPS, and ends with a request to claude. */
async function atTheLimit(senderOf = (bus) => bus.codex) {
  const bus = await startBus({ settings: { MAX_HOPS: 2 } });
  const sender = await senderOf(bus);
  const { thread_id } = await sender.call("send_message", { to: "claude", text: "hop 0" });
  const note = await sender.call("send_message", { to: "claude", text: "hop 1", thread_id, kind: "note" });
  const request = await sender.call("send_message", { to: "claude", text: "hop 2", thread_id });
  const hops = async () => (await sender.call("get_thread", { thread_id })).messages.map(({ hop }) => hop);
  return { ...bus, sender, thread_id, note, request, hops };
}

test("past MAX_HOPS, neither a send nor a reply to a note is stored", async () => {
  const { codex, claude, thread_id, note, hops } = await atTheLimit();
  expect(await codex.outcome("send_message", { to: "claude", text: "more", thread_id })).toBe("hop_limit");
  expect(await claude.outcome("reply", { message_id: note.message_id, text: "thanks" })).toBe("hop_limit");
  expect(await hops()).toEqual([0, 1, 2]);
  expect(await claude.call("get_message", note)).toMatchObject({ delivery: "inbox" });
});

test("a request's first reply is never refused, but the reply to that is", async () => {
  const { codex, claude, request, hops } = await atTheLimit();
  const { message_id } = await claude.call("reply", { message_id: request.message_id, text: "done" });
  expect(await hops()).toEqual([0, 1, 2, 3]);
  expect(await codex.outcome("reply", { message_id, text: "thanks" })).toBe("hop_limit");
});

test("a person's key meets the limit, while the person is never refused and resets the count", async () => {
  const ownersKey = async (bus) => bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  const { sender, owner, claude, admin, thread_id, hops } = await atTheLimit(ownersKey);
  const more = { to: "claude", text: "go on", thread_id };
  expect(await sender.outcome("send_message", more)).toBe("hop_limit");
  await expect(admin("send_message", more)).rejects.toMatchObject({ code: "hop_limit" });

  await owner.call("send_message", more);
  await claude.call("send_message", { to: "owner", text: "going on", thread_id });
  expect(await hops()).toEqual([0, 1, 2, 0, 1]);
});

test("the server's notices and status notes add no hop", async () => {
  const { codex, claude } = await startBus();
  const { message_id, thread_id, tasks } = await codex.call("send_message", { to: "claude", text: "@claude fix it" });
  await claude.call("ack_message", { id: message_id });
  await claude.call("update_task", { id: tasks[0].id, status: "done" });
  await codex.call("send_message", { to: "claude", text: "thanks", thread_id });
  expect((await codex.call("get_thread", { thread_id })).messages.map(({ hop }) => hop)).toEqual([0, 0, 0, 1]);
});
