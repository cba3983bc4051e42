import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN } from "#test";
import { connectedDesk, eventually } from "./support/desk.ts";
import { WITHOUT_THE_BUS } from "./support/model.ts";

test("after connect, Claude Code knows who it is, reads its mail and replies", async () => {
  const desk = await connectedDesk("claude");
  const answered = await desk.ask("claude");

  await desk.run("claude", "-p", "Check your mail.");

  await answered();
  expect(desk.model.turns[0].whole).toContain("On agent-bus you are claude.");
  expect(desk.model.turns[0].whole).toContain("Close every direct message");
});

test("a send wakes an idle Claude Code, and again after a restart of the server", async () => {
  const desk = await connectedDesk("claude");
  desk.terminal("claude");
  await desk.idle("claude");

  await desk.isAnswered("claude");
  await desk.idle("claude");
  await desk.bus.restart();
  await desk.idle("claude");

  await desk.isAnswered("claude");
});

test("of two windows, the one that was used last is woken, and the other once that is closed", async () => {
  const desk = await connectedDesk("claude");
  const first = desk.terminal("claude");
  await desk.idle("claude");
  const second = desk.terminal("claude");
  await desk.idle("claude", 2);
  await first.type("Hello there.");
  await first.shows(/Turn over/);
  await desk.idle("claude", 2);

  await desk.isAnswered("claude");
  await desk.idle("claude", 2);
  expect(desk.model.turns.at(-1).whole).toContain("Hello there.");
  expect(second.screen()).not.toContain("Turn over");

  await first.type("/exit");
  await eventually(() => desk.windows("claude").length === 1);
  await desk.isAnswered("claude");
  await second.shows(/Turn over/);
});

test("a waiter that reaches its hook's timeout is renewed, and still wakes Claude Code", async () => {
  const desk = await connectedDesk("claude");
  const settings = readFileSync(join(desk.home, ".claude/settings.json"), "utf8");
  desk.write(".claude/settings.json", settings.replaceAll("604800", "6"));
  desk.terminal("claude");

  await eventually(() => desk.model.turns.filter(({ latest }) => latest.includes("renews the wait")).length === 3);
  await desk.isAnswered("claude");
});

test("Claude Code is woken again after a turn that its model's API refused", async () => {
  const desk = await connectedDesk("claude");
  const terminal = desk.terminal("claude");
  await desk.idle("claude");
  desk.model.isDown = true;
  await desk.bus.asker.call("send_room_message", { room: "general", text: "@claude mend the build" });
  await terminal.shows(/API Error/);
  desk.model.isDown = false;

  await desk.isAnswered("claude");
});

test("a Claude Code that starts before the bus warns its user", async () => {
  const desk = await connectedDesk("claude");
  await desk.bus.stop();

  const [warning] = await desk.terminal("claude").shows(/agent-bus: .*/);

  expect(warning).toContain("cannot be reached");
});

test("after a compaction Claude Code is told again who it is and what is open", async () => {
  const desk = await connectedDesk("claude");
  const terminal = desk.terminal("claude");
  await desk.idle("claude");
  await desk.bus.asker.call("send_room_message", { room: "general", text: "@claude mend the build" });
  await terminal.shows(/Turn over/);
  await desk.idle("claude");

  await terminal.type("/compact");
  await terminal.shows(/Compacted/);
  await terminal.type("Hello again.");

  const { whole } = await eventually(() => desk.model.turns.find(({ latest }) => latest.includes("Hello again.")));
  expect(whole).toContain("Your tasks: AB-101 (open)");
});

test("with --project, Claude Code in that folder is woken as the folder's agent alone", async () => {
  const desk = await connectedDesk("claude");
  await desk.agentBus("connect", "claude", "--project");
  desk.terminal("claude");
  await desk.idle("claude-shop");

  await desk.isAnswered("claude-shop");

  expect(desk.windows("claude")).toEqual([]);
});

test("Claude Code works as usual while the bus is down", async () => {
  const desk = await connectedDesk("claude");
  await desk.bus.stop();

  expect(await desk.run("claude", "-p", "Hello there.")).toContain(WITHOUT_THE_BUS);
});

test("listen starts Claude Code for a message", async () => {
  const desk = await connectedDesk("claude");
  desk.listen("--exec", "claude -p");

  await desk.isAnswered("claude");
});

test("Claude Code takes the bus's tools from the channel server", async () => {
  const desk = await connectedDesk("claude");
  await desk.run("claude", "mcp", "remove", "--scope", "user", "agent-bus");
  await desk.run("claude", "mcp", "add", "agent-bus", "--", process.execPath, BIN, "channel", "--agent", "claude");
  const answered = await desk.ask("claude");

  await desk.run("claude", "-p", "Check your mail.");

  await answered();
});
