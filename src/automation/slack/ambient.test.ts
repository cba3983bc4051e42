import { expect, test } from "vitest";
import { BOT, startBusWithSlack } from "../../../test/support/slack.ts";

const QUESTION = "Does anyone know when we ship?";
const verdict = (respond) => JSON.stringify({ respond, reason: "It is meant for the tester" });

test("the gate's own model decides, and chatter never reaches it", async () => {
  const bus = await startBusWithSlack();
  const { model, slack, owner } = bus;
  const { id } = await bus.bind({ mode: "ambient", gate_model: "tiny", participation_prompt: "Only about releases" });
  for (const chatter of ["Thanks so much!", ":tada: :+1:", "<https://example.com/long-address>", "ok <@UTEST>"])
    await bus.say(chatter);
  expect(model.requests).toEqual([]);

  model.script(verdict(false), `\`\`\`json\n${verdict(true)}\n\`\`\``, "On Friday.");
  await bus.say("Tester, are you in today?");
  const { ts } = await bus.say("いつ出荷しますか");
  expect(model.requests.map((request) => request.model)).toEqual(["tiny", "tiny", "scripted"]);
  expect(model.requests[0].messages[0].content).toContain("Only about releases");
  expect(slack.posted()).toMatchObject([{ text: "On Friday.", thread_ts: ts }]);
  expect((await owner.call("list_firings", { id })).firings).toMatchObject([
    { status: "ok" },
    { status: "skipped", outcome: "The gate chose silence. It is meant for the tester" },
  ]);
});

test("a gate or an unasked run that fails says nothing", async () => {
  const bus = await startBusWithSlack();
  await bus.bind({ mode: "ambient" });
  const turns = [[{ status: 500 }], ["Yes, respond!"], ['{"respond":"true"}'], [verdict(true), { status: 400 }]];
  for (const script of turns) {
    bus.model.script(...script);
    await bus.say(QUESTION);
  }
  await bus.advance(60_000);
  expect([bus.model.requests.length, bus.slack.posted()]).toEqual([5, []]);
});

test("a mention skips the gate and is answered once, and each message is captured as visibly as its channel", async () => {
  const bus = await startBusWithSlack();
  const { owner, codex, slack, model } = bus;
  await bus.bind({ mode: "ambient", capture_messages: true });
  await bus.bind({ mode: "ambient", capture_messages: true, channel_id: "GBOARD", channel_name: "board" });
  const { ts } = await bus.say(`<@${BOT}> when do we ship?`);
  await bus.say("thanks", { channel: "GBOARD" });
  await bus.say("A build failed", { bot_id: "B2" });
  expect([model.requests.length, slack.posted().length]).toEqual([1, 1]);

  expect((await owner.call("list_messages")).count).toBe(2);
  const { messages } = await codex.call("list_messages");
  expect(messages).toMatchObject([{ source: "slack", from: "designer", untrusted: true }]);
  expect(await codex.call("get_item", { id: messages[0].id })).toMatchObject({
    text: expect.stringContaining("@agent-bus when do we ship?"),
  });
  expect(messages[0].url).toBe(`https://acme.slack.com/archives/COPS/p${ts.replace(".", "")}`);
});
