import { expect, test } from "vitest";
import { startBus, texts } from "#test";

test("a request stays open until its first reply, which reaches the sender", async () => {
  const { codex, claude, owner } = await startBus();
  const { message_id } = await codex.call("send_message", { to: "claude", text: "review the parser" });
  await claude.over("rest").call("reply", { message_id, text: "looks right" });
  expect(texts(await codex.call("read_inbox"))).toEqual(["looks right"]);
  expect(await owner.call("get_message", { message_id })).toMatchObject({ delivery: "replied" });
});
