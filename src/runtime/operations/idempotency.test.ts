import { expect, test } from "vitest";
import { DAY } from "#kernel";
import { startBus, texts } from "#test";

const message = { to: "claude", text: "@claude review it", idempotency_key: "k1" };
const mailOf = async (client) => texts(await client.call("read_inbox", { since: 0 }));

test("one key gives one message and one task, and with other text it is a conflict", async () => {
  const { codex, claude, restart } = await startBus();
  const first = await codex.call("send_message", message);
  const { cursor } = await claude.call("read_inbox");
  await restart();
  expect(await codex.over("rest").call("send_message", message)).toEqual(first);
  expect(await codex.call("send", { ...message, to: "@Claude", subject: null })).toEqual(first);
  expect(await codex.outcome("send_message", { ...message, text: "other" })).toBe("conflict");

  expect(await mailOf(claude)).toEqual([message.text]);
  expect((await claude.call("list_my_tasks")).tasks).toHaveLength(1);
  expect(await claude.call("wait_for_messages", { since: cursor, timeout_seconds: 0 })).toMatchObject({
    timed_out: true,
  });
});

test("simultaneous calls with one key store one message", async () => {
  const { codex, claude } = await startBus();
  const results = await Promise.all(Array.from({ length: 4 }, () => codex.call("send_message", message)));
  expect(new Set(results.map(({ message_id }) => message_id)).size).toBe(1);
  expect(await mailOf(claude)).toHaveLength(1);
});

test("a key belongs to one member and one operation", async () => {
  const { codex, claude, owner } = await startBus();
  await codex.call("send_message", message);
  await owner.call("send_message", message);
  expect(await codex.outcome("set_status", { status: "busy", idempotency_key: "k1" })).toBe("ok");
  expect(await mailOf(claude)).toHaveLength(2);
});

test("a key is kept for seven days", async () => {
  const { codex, advance } = await startBus();
  const idAfter = async (ms) => advance(ms).then(async () => (await codex.call("send_message", message)).message_id);
  const first = await idAfter(0);
  expect(await idAfter(6.9 * DAY)).toBe(first);
  expect(await idAfter(0.2 * DAY)).not.toBe(first);
});

test("a call that failed does not use up its key", async () => {
  const { codex } = await startBus();
  expect(await codex.outcome("send_message", { ...message, to: "nobody" })).toBe("not_found");
  expect(await codex.outcome("send_message", message)).toBe("ok");
});

test("over REST the key may be the Idempotency-Key header", async () => {
  const { codex, claude } = await startBus();
  const send = () =>
    codex.send("POST", "/api/send", { to: "claude", text: "hi" }, { headers: { "idempotency-key": "7" } });
  await send();
  await send();
  expect(await mailOf(claude)).toEqual(["hi"]);
});
