import { expect, test } from "vitest";
import { NUDGE } from "../../src/local/wording.ts";
import { CODEX_EXEC, connectedDesk, eventually, openCodex } from "./support/desk.ts";

test("after connect, Codex reads its mail and replies", async () => {
  const desk = await connectedDesk("codex");
  const answered = await desk.ask("codex");

  await desk.run("codex", ...CODEX_EXEC, "Check your mail.");
  expect(desk.model.turns[0].whole).toContain("An @mention gives you a task. Report");
  await answered();
});

test("a send wakes an idle Codex with a fixed nudge, and again after a restart of the server", async () => {
  const desk = await connectedDesk("codex");
  await openCodex(desk, "codex");
  expect(desk.model.turns[0].whole).toContain("On agent-bus you are codex.");
  expect(await desk.agentBus("doctor", "codex")).toContain("1 window waiting");

  await desk.isAnswered("codex", "Words of another agent");
  await desk.idle("codex");
  await desk.bus.restart();
  await desk.idle("codex");
  await desk.isAnswered("codex", "Words of another agent");

  const asUser = JSON.parse(desk.model.turns.at(-1).whole).input.filter(({ role }) => role === "user");
  expect(asUser.slice(-2).map(({ content }) => content[0].text)).toEqual([NUDGE, NUDGE]);
});

test("after a compaction Codex is told again who it is", async () => {
  const desk = await connectedDesk("codex");
  const terminal = await openCodex(desk, "codex");

  await terminal.type("/compact");
  await terminal.shows(/Context compacted/);
  await terminal.type("Hello again.");

  const { whole } = await eventually(() => desk.model.turns.find(({ latest }) => latest.includes("Hello again.")));
  expect(whole.slice(whole.indexOf("summary"))).toContain("On agent-bus you are codex.");
});

test("with --project, Codex in that folder is woken as the folder's agent alone", async () => {
  const desk = await connectedDesk("codex");
  await desk.agentBus("connect", "codex", "--project");
  await openCodex(desk, "codex-shop");

  await desk.isAnswered("codex-shop");

  expect(desk.windows("codex")).toEqual([]);
});

test("the waiter ends once Codex has put a closed window's thread away", async () => {
  const desk = await connectedDesk("codex");
  const terminal = await openCodex(desk, "codex");

  await terminal.type("/quit");

  await eventually(() => desk.windows("codex").length === 0);
});

test("listen starts Codex for a message", async () => {
  const desk = await connectedDesk("codex");
  desk.listen("--exec", `codex ${CODEX_EXEC.join(" ")} -`);

  await desk.isAnswered("codex");
});
