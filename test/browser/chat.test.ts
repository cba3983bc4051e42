import { expect, test } from "vitest";
import { calls, startAssistant, startBus, texts } from "#test";
import {
  accessibilityProblems,
  browserSuite,
  button,
  clickInFrame,
  isGone,
  logOf,
  openPage,
  PHONE,
  shows,
} from "../support/browser.ts";

const fieldOf = (page) => page.getByRole("textbox", { name: /^Message/ });
const panelOf = (page, name = "Artifact") => page.getByRole("region", { name, exact: true });

async function say(page, text) {
  await fieldOf(page).fill(text);
  await fieldOf(page).press("Enter");
}

async function attach(page, name, content) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Attach files").click()]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await button(page, `Remove ${name}`).waitFor();
  await isGone(page.getByText(/^\d+%$/));
}

const COUNTER = `<button>…</button><script>
const button = document.querySelector("button");
addEventListener("message", ({ data }) => data.type === "artifact:state" && (button.textContent = "Clicks " + (data.data.clicks ?? 0)));
button.onclick = () => parent.postMessage({ type: "artifact:save", data: { clicks: 1 } }, "*");
parent.postMessage({ type: "artifact:ready" }, "*");
</script>`;

browserSuite("chat in a browser", () => {
  test("an answer streams through a reload, is rated, and the next one is stopped", async () => {
    const bus = await startAssistant();
    const { owner, model } = bus;
    const page = await openPage(bus, "/chat/chats");
    await page.getByRole("link", { name: "New chat" }).click();
    model.script({ hold: "Once upon" }, { hold: "Never mind" });
    await say(page, "Tell <b>a</b> story");
    const stream = await model.held();
    await shows(logOf(page), "Once upon");
    await page.reload();
    await shows(logOf(page), "Tell <b>a</b> story");
    await shows(logOf(page), "Once upon");
    stream.write(" a time.");
    stream.end();
    await button(page, "Good answer").click();
    await page.getByRole("button", { name: "Good answer", pressed: true }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);

    await say(page, "Another");
    await shows(logOf(page), "Never mind");
    await button(page, "Stop ai").click();
    await isGone(page.getByText("Never mind"));
    const [{ id }] = (await owner.call("list_chats")).chats;
    expect(texts(await owner.call("read_chat", { id }))).toEqual([
      "Tell <b>a</b> story",
      "Once upon a time.",
      "Another",
    ]);

    model.script({ status: 401 }, "At last.");
    await say(page, "A third");
    await button(page, "Try again").click();
    await shows(logOf(page), "At last.");
    await isGone(button(page, "Try again"));

    await page.goto("/chat/chats/ratings");
    await shows(page, "ai on scripted");
    await page.getByRole("link", { name: "Once upon a time." }).click();
    await shows(logOf(page), "Found");
    await button(page, "Rename or delete").click();
    await button(page, "Delete this chat").click();
    await button(page, "Delete").click();
    await shows(page, "No chats yet");
  });

  test("a call that must ask first is shown and allowed in the chat itself", async () => {
    const bus = await startAssistant();
    await bus.owner.call("set_tool_policy", { name: "create_todo", policy: "ask" });
    const page = await openPage(bus, "/chat/chats/new");
    bus.model.script(calls("create_todo", { title: "Ship" }), "Added.");
    await say(page, "Add a to-do");
    await shows(logOf(page), '"title": "Ship"');
    expect(await accessibilityProblems(page)).toEqual([]);
    expect((await bus.owner.call("list_todos")).count).toBe(0);

    await button(logOf(page), "Allow once").click();
    await shows(logOf(page), "Added.");
    expect((await bus.owner.call("list_todos")).count).toBe(1);
    expect(page.errors).toEqual([]);
  });

  test("a file, collections and a skill go with a message, and the meter counts an item once", async () => {
    const bus = await startAssistant({ settings: { LLM_CONTEXT_TOKENS: 20_000 } });
    const { owner, model } = bus;
    await owner.call("create_artifact", {
      title: "Runbook",
      content: "pump ".repeat(1600),
      collections: ["Ops", "Docs"],
    });
    await owner.call("create_artifact", { title: "Manual", content: "valve ".repeat(4000), collection: "Big" });
    await owner.call("create_skill", { name: "Release notes", instructions: "List the changes" });
    const page = await openPage(bus, "/chat/chats/new");

    await button(page, "Collections").click();
    for (const name of ["Ops", "Docs", "Big"]) await page.getByRole("menuitemcheckbox", { name }).click();
    await shows(page, /^40% of the model's window\. About 6\.4K of its 8K tokens are read at once/);
    await page.getByRole("menuitemcheckbox", { name: "Big" }).click();
    await shows(page, /^10% of the model's window$/);
    await page.keyboard.press("Escape");
    await attach(page, "changes.txt", "Fixed the leak");
    await fieldOf(page).fill("/rel");
    await page.getByRole("option", { name: "Release notes" }).waitFor();
    await fieldOf(page).press("Enter");
    await button(page, "Remove Release notes").waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(model.requests).toEqual([]);

    await fieldOf(page).pressSequentially("for 2.1");
    await fieldOf(page).press("Enter");
    await shows(logOf(page), "Done.");
    for (const words of ["/Release notes for 2.1", "List the changes", "Fixed the leak", "pump pump"])
      expect(model.heard()).toContain(words);
    expect(model.heard()).not.toContain("valve");
    await logOf(page).getByRole("link", { name: "changes.txt" }).waitFor();
    await page.reload();
    await button(page, "2 collections").waitFor();
    expect(await button(page, "Remove changes.txt").count()).toBe(0);
    expect(page.errors).toEqual([]);

    const ops = (await owner.call("list_collections")).collections.find(({ name }) => name === "Ops");
    await page.goto(`/chat/artifacts?collection=${ops.id}`);
    await shows(page, /^10% of the model's window$/);
  });

  test("a block opens beside the chat, keeps its state, and follows the agent's edit", async () => {
    const bus = await startAssistant();
    const { owner, model } = bus;
    const page = await openPage(bus, "/chat/chats/new");
    model.script(`Here.\n:::artifact {"title": "Counter", "type": "html"}\n${COUNTER}\n:::`);
    await say(page, "Make a counter");
    const frame = panelOf(page).frameLocator("iframe");
    await clickInFrame(frame.getByText("Clicks 0"));
    const [{ id }] = (await owner.call("list_artifacts")).artifacts;
    await expect
      .poll(async () => (await owner.call("get_artifact", { id })).state, { timeout: 30_000 })
      .toEqual({ clicks: 1 });

    model.script(calls("update_artifact", { id, content: COUNTER.replace("Clicks ", "Taps ") }), "Renamed.");
    await say(page, "Call them taps");
    await shows(frame, "Taps 1");
    await shows(logOf(page), "Renamed.");
    expect(model.requests[1].messages[0].content).toContain(`id=${id}`);

    await button(page, "Close the artifact").click();
    await isGone(panelOf(page));
    await logOf(page).getByRole("link", { name: "Counter" }).first().click();
    await shows(frame, "Taps 1");
    expect(page.errors).toEqual([]);
  });

  test("an artifact's Chat button starts a chat about it, and a phone shows one of the two at a time", async () => {
    const bus = await startAssistant();
    const { id } = await bus.owner.call("create_artifact", { title: "List", content: "Milk" });
    const page = await openPage(bus, `/chat/artifacts/${id}`, { viewport: PHONE });
    await button(page, "Chat").click();
    bus.model.script(calls("update_artifact", { id, content: "Milk and eggs" }), "Added.");
    await say(page, "Add eggs");
    await shows(logOf(page), "Added.");
    expect(bus.model.requests[0].messages[0].content).toContain(`id=${id}`);
    await button(page, "Show List").click();
    await shows(panelOf(page), "Milk and eggs");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Back to the chat").click();
    await fieldOf(page).waitFor();
  });

  test("in a team thread people see each other at once, and only @ai calls the model", async () => {
    const bus = await startAssistant();
    const { model } = bus;
    const maya = await bus.addPerson("maya");
    const { id } = await bus.chat(bus.owner, "Launch");
    const [page, hers] = [await openPage(bus, `/chat/chats/${id}`), await openPage(bus, "/chat/chats", { as: maya })];
    await shows(hers, "No chats yet");
    await button(page, "People").click();
    await button(page, "Add maya").click();
    await button(page, "Remove maya").waitFor();
    await button(page, "Close").click();
    await hers.getByRole("link", { name: "Chat 1 unread" }).waitFor();
    await hers.getByRole("link", { name: "Launch" }).click();

    await attach(hers, "agenda.txt", "First the budget");
    await say(hers, "Is Friday good?");
    await shows(logOf(page), "Is Friday good?");
    expect(model.requests).toHaveLength(1);
    model.script({ hold: "Friday works" });
    await say(page, "@ai what do you think?");
    await shows(logOf(hers), "Friday works");
    (await model.held()).end();
    expect(model.heard()).toContain("First the budget");
    await button(hers, "Bad answer").nth(1).waitFor();
    expect(await accessibilityProblems(hers)).toEqual([]);
    expect([...page.errors, ...hers.errors]).toEqual([]);

    await bus.owner.call("remove_chat_member", { id, name: "maya" });
    await shows(hers, "it is not shared with you");
  });

  test("the chat beside a collection files what it makes there, and comes back on the next visit", async () => {
    const bus = await startAssistant();
    const { id } = await bus.owner.call("create_collection", { name: "Ops" });
    const page = await openPage(bus, `/chat/collections/${id}`);
    await button(page, "Chat").click();
    bus.model.script('Saved.\n:::artifact {"title": "Runbook"}\nRestart it\n:::');
    await say(page, "Write it down");
    await shows(page.getByRole("region", { name: "Ops" }), "Runbook");
    await page.reload();
    await shows(logOf(page), "Saved.");
    await button(page, "New chat").click();
    await shows(panelOf(page, "Chat"), "It reads this collection");
    expect(page.errors).toEqual([]);
  });

  test("cards that the chat beside a wall adds appear on it", async () => {
    const bus = await startAssistant();
    const { id } = await bus.owner.call("create_card_board", { title: "Ideas" });
    const page = await openPage(bus, `/chat/cards/${id}`);
    await button(page, "Chat").click();
    bus.model.script(calls("add_cards", { id, cards: [{ text: "Dark mode" }] }), "Added.");
    await say(page, "One idea, please");
    await shows(page, "Dark mode");
    await shows(logOf(page), "Added.");
    expect(page.errors).toEqual([]);
  });

  test("a table and a widget are made from a description", async () => {
    const bus = await startAssistant();
    const page = await openPage(bus, "/chat/tables");
    async function describe(noun, words, turn) {
      bus.model.script(turn, "Made.");
      await button(page, `Describe a ${noun}`).first().click();
      await page.getByLabel("What should it hold?").fill(words);
      await button(page, "Create").click();
      await shows(logOf(page), "Made.");
      expect(bus.model.heard()).toContain(`Create a ${noun}: ${words}`);
    }
    await describe("table", "Our leads", calls("create_table", { name: "Leads", columns: [{ name: "Company" }] }));
    await logOf(page).getByRole("link", { name: "Leads" }).click();
    await shows(page.getByRole("grid"), "Company");

    await page.goto("/chat/home");
    await describe(
      "widget",
      "How many to-dos",
      calls("create_widget", { title: "Chores", type: "stat", source: "todos" }),
    );
    await button(page, "Close").click();
    await page.getByRole("heading", { name: "Chores" }).waitFor();
    expect(page.errors).toEqual([]);
  });

  test("with no model, the pages say how to set one, and a message is kept", async () => {
    const page = await openPage(await startBus(), "/chat/chats");
    await page.getByRole("link", { name: "Set a model" }).waitFor();
    await page.goto("/chat/chats/new");
    await page.getByRole("link", { name: "Set a model" }).waitFor();
    await say(page, "Hello");
    await shows(page, "Not sent, and your text is kept. No model is set.");
    expect(await fieldOf(page).inputValue()).toBe("Hello");
    await page.getByRole("link", { name: "Set a model" }).click();
    await expect
      .poll(async () => (await button(page, "Choose the orchestrator model").boundingBox()).y)
      .toBeLessThan(400);
  });
});
