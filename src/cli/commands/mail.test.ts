import { expect, test } from "vitest";
import { startBus } from "#test";

test("send comes from the owner by default, and wakes an agent that waits on a running server", async () => {
  const { claude, cli, wokenBy } = await startBus();
  const page = await wokenBy(claude, () => cli(["send", "--to", "claude", "review", "the parser"]));
  expect(page.messages).toMatchObject([{ from: "owner", via: "cli", kind: "request", text: "review the parser" }]);
});

test("inbox only looks, so the reads after it give two new messages and then one", async () => {
  const { codex, claude, cli } = await startBus();
  for (const text of ["first", "second", "third"]) await codex.call("send_message", { to: "claude", text });
  expect((await cli(["inbox", "claude"])).stdout).toMatch(/first.*second.*third/s);
  const countNew = async () =>
    (await claude.call("read_inbox", { limit: 2 })).messages.filter((each) => each.new).length;
  expect([await countNew(), await countNew()]).toEqual([2, 1]);
});

test("send reads standard input, and thread prints every page without letting a text drive the terminal", async () => {
  const { claude, cli } = await startBus();
  const input = `\u001b[2J${"long ".repeat(3000)}\n`;
  const { json } = await cli(["send", "--from", "codex", "--to", "claude", "--json", "-"], { input });
  await claude.call("reply", { message_id: json.message_id, text: "too long" });
  const { stdout } = await cli(["thread", json.thread_id]);
  expect(stdout).toMatch(/codex -> claude.*long long.*claude -> codex.*too long/s);
  expect(stdout).not.toContain("\u001b");
});
