import { expect, test } from "vitest";
import { connectedDesk } from "./support/desk.ts";

test("after connect, Gemini CLI knows who it is, reads its mail and replies", async () => {
  const desk = await connectedDesk("gemini");
  const answered = await desk.ask("gemini");

  await desk.run("gemini", "-p", "Check your mail.");

  await answered();
  expect(desk.model.turns[0].whole).toContain("On agent-bus you are gemini.");
  expect(desk.model.turns[0].whole).toContain("An @mention gives you a task. Report");
});

test("Gemini CLI carries on at the end of a turn when mail waits, as its folder's own agent", async () => {
  const desk = await connectedDesk("gemini");
  await desk.agentBus("connect", "gemini", "--project");
  const answered = await desk.ask("gemini-shop");

  await desk.run("gemini", "-p", "Hello there.");

  await answered();
  expect(desk.model.turns[0].whole).not.toContain("you are gemini.");
});

test("listen starts Gemini CLI for a message", async () => {
  const desk = await connectedDesk("gemini");
  desk.listen("--exec", "gemini");

  await desk.isAnswered("gemini");
});
