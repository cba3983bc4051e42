import { expect, test } from "vitest";
import { startBus, texts, until } from "#test";
import { browserSuite, button, isGone, logOf, openPage, PHONE, shows } from "../support/browser.ts";

const room = "general";
const posts = async (bus) => texts(await bus.codex.call("read_room", { room }));

async function openRoom(bus) {
  const page = await openPage(bus, `/chat/rooms/${room}`);
  const composer = page.getByLabel(`Message #${room}`);
  async function say(text) {
    await composer.fill(text);
    await composer.press("Enter");
    await until(async () => (await composer.inputValue()) === "");
  }
  return { page, composer, say, log: logOf(page) };
}

browserSuite("conversations in the page", () => {
  test("a completed mention makes a task and a chip, and what only looks like one makes neither", async () => {
    const bus = await startBus({ agents: ["codex", "claude", "grok"] });
    const { page, composer, say, log } = await openRoom(bus);
    await say("log in as ci@grok, write to ops@codex.example");
    await say("the syntax is `@codex do X`");
    await say("I removed the @deprecated tag");
    await shows(page, "No member is named deprecated");
    expect(await log.locator("mark").count()).toBe(0);
    expect((await bus.owner.call("list_tasks")).tasks).toEqual([]);

    await composer.pressSequentially("ask @c");
    expect(await page.getByRole("option").allInnerTexts()).toEqual(["claude", "codex"]);
    for (const key of ["ArrowDown", "Enter", "x", "Shift+Enter", "y", "Enter"]) await composer.press(key);
    const chip = log.getByRole("link", { name: /AB-101 codex/ });
    await chip.getByRole("img", { name: "Open" }).waitFor();
    expect((await posts(bus)).at(-1)).toBe("ask @codex x\ny");
    expect(await log.locator("mark").allInnerTexts()).toEqual(["@codex"]);

    await bus.codex.call("update_task", { id: "AB-101", status: "done" });
    await chip.getByRole("img", { name: "Done" }).waitFor();
    await button(page, "Tasks of #general").click();
    await page.getByLabel("Status of AB-101").selectOption("open");
    await page.getByRole("dialog").getByRole("img", { name: "Open" }).waitFor();
    expect(page.errors).toEqual([]);
  });

  test("Enter sends nothing during a composition, or right after one", async () => {
    const bus = await startBus();
    const { page, composer } = await openRoom(bus);
    await composer.focus();
    const input = await page.context().newCDPSession(page);
    const enter = (windowsVirtualKeyCode) =>
      input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode });

    await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await enter(13);
    await input.send("Input.insertText", { text: "日本" });
    await enter(229);
    await input.send("Input.insertText", { text: "語" });
    await enter(13);

    await until(async () => (await composer.inputValue()) === "");
    expect(await posts(bus)).toEqual(["日本語"]);
  });

  test("HTML shows as text, links lead only to the web, and nothing in a text is hidden or loaded", async () => {
    const bus = await startBus();
    const html = '<img src=x onerror="document.title=1"> <b>bold</b>';
    const links =
      "[a](javascript:alert(1)) [b](/chat/settings) [c](https://bank.example@evil.example) [d](https://example.com/)";
    const parts = [
      "<script>document.title=2</script>",
      html,
      links,
      "![e](https://example.com/e.png)",
      "[f]: # (psst)",
    ];
    await bus.codex.call("send_room_message", { room, text: parts.join("\n\n") });
    await bus.codex.call("send_room_message", { room, text: `${"- ".repeat(7000)}tangled` });
    const { page, log } = await openRoom(bus);

    for (const text of [parts[0], html, "psst", "tangled"]) await shows(log, text);
    expect(await log.locator("img, b, script").count()).toBe(0);
    const hrefs = await log.getByRole("link").evaluateAll((found) => found.map(({ href }) => href));
    expect(hrefs).toEqual(["https://example.com/", "https://example.com/e.png"]);
    expect(page.errors).toEqual([]);
  });

  test("a failed send keeps its draft, and sending it again posts it once", async () => {
    const bus = await startBus();
    const { page, composer } = await openRoom(bus);
    await composer.fill("only once");
    // The server stores the post, and its answer is lost.
    await page.route(
      ({ pathname, search }) => pathname.endsWith("/messages") && search === "",
      (route) => route.fetch().then(() => route.abort()),
      { times: 1 },
    );
    await composer.press("Enter");
    await shows(page, "Not sent, and your text is kept.");

    await page.reload();
    expect(await composer.inputValue()).toBe("only once");
    await composer.press("Enter");
    await until(async () => (await composer.inputValue()) === "");
    expect(await posts(bus)).toEqual(["only once"]);
  });

  test("a room opens at its unread posts, and loads older ones on scroll without moving the reader", async () => {
    const bus = await startBus({ settings: { ROOM_AGENT_CAP: 100 } });
    const post = (client, text) => client.call("send_room_message", { room, text });
    await post(bus.owner, "the first post");
    await Promise.all(Array.from({ length: 80 }, (_, index) => post(bus.owner, `post ${index}`)));
    await post(bus.codex, "news");
    const page = await openPage(bus, "/chat/rooms");
    const unread = page.getByRole("main").getByText("1 unread");
    await unread.waitFor();
    await page.getByRole("main").getByRole("link", { name: room }).click();
    const log = logOf(page);
    await log.getByText("New", { exact: true }).waitFor();
    await isGone(page.getByRole("complementary").getByText("unread").first());
    expect(await log.getByText("the first post").count()).toBe(0);

    const oldest = await log.locator("[data-message] p").first().elementHandle();
    const top = await oldest.evaluate((line) => {
      line.closest("[role=log]").scrollTop = 0;
      return line.getBoundingClientRect().top;
    });
    await shows(log, "the first post");
    await post(bus.codex, "later news");
    await shows(log, "later news");
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    expect(Math.abs((await oldest.boundingBox()).y - top)).toBeLessThan(40);
    expect(await log.locator("[data-message]").count()).toBe(83);
  });

  test("what comes while nobody looks stays marked unread: in a hidden tab, and behind a phone's More", async () => {
    const bus = await startBus();
    await bus.codex.call("send_message", { to: "owner", kind: "note", text: "for your information" });
    const page = await openPage(bus, `/chat/rooms/${room}`, { viewport: PHONE });
    await page.getByRole("button", { name: /^More.*1 unread/ }).waitFor();
    await shows(page, "This is the start");
    const unread = async () => (await bus.owner.call("list_rooms")).rooms[0].unread;
    const setHidden = (value) =>
      page.evaluate((value) => Object.defineProperty(document, "hidden", { value, configurable: true }), value);

    await setHidden(true);
    await bus.codex.call("send_room_message", { room, text: "news" });
    await shows(logOf(page), "news");
    expect(await unread()).toBe(1);

    await setHidden(false);
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await until(async () => (await unread()) === 0);
  });

  test("a paused room says so, and a tapped answer resumes it and closes the question", async () => {
    const bus = await startBus({ settings: { ROOM_AGENT_CAP: 1 } });
    await bus.codex.call("send_room_message", { room, text: "@owner tabs or spaces? [answers: Tabs, Spaces]" });
    const { page } = await openRoom(bus);
    const notice = page.getByText("This room is paused");
    await notice.waitFor();
    await page.getByRole("link", { name: /AB-101/ }).waitFor();
    await button(page, "Spaces").click();

    await isGone(notice);
    await shows(page, "AB-101 is done");
    expect(await posts(bus)).toContain("Spaces");
    expect((await bus.codex.call("read_inbox")).messages).toMatchObject([{ text: expect.stringMatching(/Spaces$/) }]);
    expect((await bus.owner.call("needs_you")).reviews).toEqual([]);
  });

  test("an administrator reads what agents send each other, with the state of each message", async () => {
    const bus = await startBus();
    const { codex, claude } = bus;
    const { thread_id, message_id } = await codex.call("send_message", { to: "claude", text: "one" });
    const send = (text, kind) => codex.call("send_message", { to: "claude", thread_id, text, kind });
    await claude.call("reply", { message_id, text: "two" });
    await send("three");
    await bus.advance(7 * 3_600_000);
    await send("four", "note");
    await claude.call("read_inbox");
    await send("five");

    const page = await openPage(bus, "/chat/threads");
    await page.getByRole("link", { name: "codex and claude" }).click();
    const states = { one: "Answered", three: "Expired", four: "Seen", five: "Sent" };
    for (const [text, state] of Object.entries(states)) {
      await shows(page.locator("[data-message]", { has: page.getByText(text, { exact: true }) }), state);
    }
    expect(await page.getByRole("textbox").count()).toBe(0);
    expect((await claude.call("read_inbox")).messages[0]).toMatchObject({ text: "five", new: true });
  });

  test("a person starts a thread, and what they write there next answers the agent's question", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/agents/codex");
    await button(page, "Message").click();
    await page.getByRole("textbox", { name: "Message" }).fill("Tidy up");
    await button(page, "Send").click();
    await logOf(page).waitFor();

    const [{ thread_id, kind }] = (await bus.codex.call("read_inbox")).messages;
    expect(kind).toBe("request");
    const asked = await bus.codex.call("send_message", { to: "owner", thread_id, text: "Which folder?" });
    await page.getByLabel("Reply to codex").fill("src");
    await page.keyboard.press("Enter");
    await shows(page, "Answered");
    const { messages } = await bus.codex.call("read_inbox");
    expect(messages[0]).toMatchObject({ text: "src", in_reply_to: asked.message_id });
  });
});
