import { expect, test } from "vitest";
import { HOUR } from "#kernel";
import { startBus } from "#test";

const agents = ["codex", "claude", "grok"];

test("status counts the mail that a member sent or received, each message once and in its present state", async () => {
  const { codex, claude, grok, owner, advance } = await startBus({ agents });
  const ask = async (from, to) => (await from.call("send_message", { to, text: "?" })).message_id;
  const countsOf = async (client) =>
    Object.fromEntries(Object.entries((await client.call("status")).counts).filter(([, count]) => count > 0));
  await ask(codex, "claude");
  await advance(7 * HOUR);
  const [acked, answeredLate] = [await ask(codex, "claude"), await ask(codex, "claude")];
  await claude.call("ack_message", { ids: [acked, answeredLate] });
  await claude.call("reply", { message_id: answeredLate, text: "after all" });
  await codex.call("read_inbox", { limit: 2 });
  await ask(codex, "codex");
  await claude.call("reply", { message_id: await ask(grok, "claude"), text: "yes" });

  // Open are the notice of expiry, two of acks, the reply, and the request to itself.
  expect(await countsOf(codex)).toEqual({ expired: 1, acked: 1, replied: 1, inbox: 5 });
  expect(await countsOf(grok)).toEqual({ replied: 1, inbox: 1 });
  expect(await countsOf(owner)).toEqual({ expired: 1, acked: 1, replied: 2, inbox: 6 });
});

test("a member's threads come latest first, each once, whoever wrote last and whatever became of it", async () => {
  const { codex, claude, grok, owner } = await startBus({ agents });
  const start = (from, to, subject, kind) => from.call("send_message", { to, subject, kind, text: subject });
  const answered = await start(codex, "claude", "answered");
  const closed = await start(codex, "grok", "closed", "note");
  await start(grok, "claude", "others'");
  await start(codex, "codex", "own");
  await start(grok, "codex", "received");
  await start(codex, "claude", "sent");
  await grok.call("ack_message", { id: closed.message_id });
  await claude.call("reply", { message_id: answered.message_id, text: "yes" });
  await codex.call("send_room_message", { room: "general", text: "no thread" });

  async function subjects(client, before) {
    const { threads, more } = await client.call("list_threads", { before, limit: 2 });
    const later = more ? await subjects(client, threads.at(-1).last_seq) : [];
    return [...threads.map(({ subject }) => subject), ...later];
  }
  expect(await subjects(codex)).toEqual(["answered", "sent", "received", "own", "closed"]);
  expect(await subjects(owner)).toEqual(["answered", "sent", "received", "own", "others'", "closed"]);
});
