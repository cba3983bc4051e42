import { expect, test } from "vitest";
import { deliver, does, startAutomations, until } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, shows } from "../support/browser.ts";

const link = (page, name) => page.getByRole("link", { name, exact: true });

browserSuite("automations in a browser", () => {
  test("a webhook is made, its calls show as they come, and it is changed and tried", async () => {
    const bus = await startAutomations();
    const page = await openPage(bus, "/chat/automations");
    await link(page, "Webhook").click();
    await page.getByLabel("Name").fill("Failed builds");
    await page.getByLabel("Only if").fill("not a filter");
    await page.getByLabel("Action").selectOption("assign_task");
    await page.getByLabel("Assignee").selectOption("codex");
    await page.getByLabel("Title").fill("Mend {{payload.text}}");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Create").click();
    await shows(page, "Write each filter as field = value");
    await page.getByLabel("Only if").fill("state = failed | broken");
    await button(page, "Create").click();

    await button(page, "Show the secret").click();
    const [url, secret] = await Promise.all(
      ["the address", "the secret"].map((name) => page.getByRole("figure", { name }).innerText()),
    );
    await deliver(
      { details: { url } },
      { state: "broken", text: "<b>main</b>" },
      { "x-webhook-secret": secret.trim() },
    );
    await shows(page, "Made the task");
    await button(page, "Details of A call").click();
    await shows(page.getByRole("figure", { name: "Payload" }), "<b>main</b>");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Close").click();

    await link(page, "Edit").click();
    await page.getByLabel("Title").fill("Look at {{payload.text}}");
    await button(page, "Save").click();
    await button(page, "Try it").click();
    await button(page, "Fire it").click();
    await until(async () =>
      (await bus.codex.call("list_my_tasks")).tasks.some(({ title }) => title === "Look at Hello"),
    );
    const { automations } = await bus.owner.call("list_automations");
    expect((await bus.owner.call("get_automation", automations[0])).details).toEqual({
      url: url.trim(),
      secret: secret.trim(),
    });
    expect(page.errors).toEqual([]);
  });

  test("an edit that is saved at once, on a slow connection, keeps the trigger's settings", async () => {
    const bus = await startAutomations();
    const match = { state: "failed" };
    const { id } = await bus.owner.call("create_webhook", { ...does("log"), match });
    const page = await openPage(bus, "", { serviceWorkers: "block" });
    const asked = new Promise((resolve) => page.route(/webhook-fields/, resolve));
    await page.goto(`/chat/automations/${id}/edit`);
    const request = await asked;
    await shows(page, "Edit watcher");
    expect(await button(page, "Save").count()).toBe(0);

    await request.continue();
    await button(page, "Save").click();
    await shows(page, "Acts as owner");
    expect((await bus.owner.call("get_automation", { id })).trigger_config).toMatchObject({ match });
  });

  test("an event shows as it happens, and leads to a listener for its like", async () => {
    const bus = await startAutomations();
    const page = await openPage(bus, "/chat/automations/events");
    await page.getByLabel("Event type").fill("todo");
    await shows(page, "No such events");
    await bus.codex.call("create_todo", { title: "Renew the domain", visibility: "workspace" });
    await page.getByText("codex: Renew the domain").click();
    expect(await accessibilityProblems(page)).toEqual([]);
    await link(page, "Listen for this").click();
    await shows(page, "The latest match was todo.created by codex");
    await page.getByLabel("Name").fill("File them");
    await page.getByLabel("Action").selectOption("add_to_collection");
    await page.getByLabel("Collection").fill("Seen");
    await button(page, "Create").click();
    await shows(page, "On todo.created: file it in Seen");
    await bus.codex.call("create_todo", { title: "Pay the bill", visibility: "workspace" });
    await shows(page, "Called add_to_collection.");
    expect(page.errors).toEqual([]);
  });

  test("a hosted agent gets a schedule from its own page, with its next times shown", async () => {
    const bus = await startAutomations();
    await bus.owner.call("set_time_zone", { time_zone: "Europe/Berlin" });
    const page = await openPage(bus, "/chat/hosted-agents/ai");
    await link(page, "Add a schedule").click();
    await page.getByLabel("Name").fill("Morning brief");
    await page.getByLabel("Cron expression").fill("0 25 * * *");
    await shows(page, "cron cannot be read");
    await page.getByLabel("Cron expression").fill("30 8 L * *");
    await shows(page, "At 08:30, on the last day of the month (Europe/Berlin)");
    expect(await page.getByRole("list", { name: "Next times" }).getByRole("listitem").count()).toBe(3);
    await page.getByLabel("Prompt").fill("Brief me");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Create").click();
    await shows(page, "Acts as owner");
    await page.goto("/chat/hosted-agents/ai");
    await link(page, "Morning brief").click();
    await button(page, "Switch off").click();
    await button(page, "Switch on").waitFor();
  });

  test("a hosted agent's answer reads as Markdown in the log", async () => {
    const bus = await startAutomations();
    bus.model.script("The build is **red**.\n\n- `lint` fails\n- tests pass");
    const hook = await bus.owner.call("create_webhook", does("run_agent", { prompt: "Sum it up" }));
    await bus.ended(await deliver(hook, { state: "broken" }), bus.owner);
    const page = await openPage(bus, `/chat/automations/${hook.id}`);
    await shows(page, "The build is red.");
    await button(page, "Details of A call").click();
    await page.getByRole("dialog").getByRole("listitem").getByText("tests pass").waitFor();
    expect(await page.locator("body").innerText()).not.toContain("**");
  });

  test("a paused automation is in Needs you, and is switched on from there", async () => {
    const bus = await startAutomations();
    const hook = await bus.owner.call("create_webhook", does("run_tool", { tool: "complete_todo" }));
    for (let time = 0; time < 5; time++) await bus.ended(await deliver(hook, { id: "Nothing" }), bus.owner);
    const page = await openPage(bus, "/chat");
    await shows(page, "It failed 5 times in a row");
    await button(page, "Switch it on again").click();
    await until(async () => (await bus.owner.call("get_automation", { id: hook.id })).state === "on");
    await page.goto(`/chat/automations/${hook.id}`);
    await page.getByRole("button", { name: "Run again" }).first().click();
    await shows(page, "Trial");
    await button(page, "Delete watcher").click();
    await button(page.getByRole("dialog"), "Delete").click();
    await shows(page, "No automations");
  });
});
