import { expect, test } from "vitest";
import { startBus, texts } from "#test";

test("a thread is read from its end backwards, by those in it and by no other agent", async () => {
  const { codex, claude, grok } = await startBus({ agents: ["codex", "claude", "grok"] });
  const { thread_id } = await codex.call("send_message", { to: "claude", text: "one" });
  for (const text of ["two", "three"]) await codex.call("send_message", { to: "claude", thread_id, text });
  const read = (before) => claude.over("rest").call("read_thread_back", { thread_id, before, limit: 2 });

  const latest = await read();
  const earlier = await read(latest.messages[0].seq);

  expect([texts(latest), latest.older]).toEqual([["two", "three"], true]);
  expect([texts(earlier), earlier.older]).toEqual([["one"], false]);
  expect(await grok.over("rest").outcome("read_thread_back", { thread_id })).toBe("not_found");
});
