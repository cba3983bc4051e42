import { expect, test } from "vitest";
import { calls, startAssistant } from "#test";
import { accessibilityProblems, browserSuite, button, logOf, openPage, shows } from "../support/browser.ts";

browserSuite("hosted agents in a browser", () => {
  test("an agent is made and limited, its call is approved, and its answer streams through a reload until Stop", async () => {
    const bus = await startAssistant();
    const { owner, model } = bus;
    const page = await openPage(bus, "/chat/hosted-agents");
    await button(page, "New agent").click();
    await page.getByLabel("Name").fill("clerk");
    await page.getByLabel("Instructions").fill("Keep the list.");
    await button(page, "Create").click();
    await page.getByRole("combobox", { name: "Tools" }).selectOption("chosen");
    await page.getByLabel("create_todo").check();
    await button(page, "Save").click();
    await shows(page, "clerk was saved.");
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await owner.call("get_hosted_agent", { name: "clerk" })).toMatchObject({
      instructions: "Keep the list.",
      tools: ["create_todo"],
    });

    await page.goto("/chat/tools");
    await Promise.all([page.waitForResponse(/policy$/), page.getByLabel("Policy of create_todo").selectOption("ask")]);
    model.script(calls("create_todo", { title: "Renew <b>the</b> domain" }), { hold: "I have added" });
    const run = await bus.mail(owner, "Add it", { to: "clerk" });
    await page.goto("/chat");
    await shows(page, '"title": "Renew <b>the</b> domain"');
    await button(page, "Allow once").click();
    const stream = await model.held();

    await page.goto(`/chat/messages/${run.message_id}`);
    await shows(logOf(page), "I have added");
    await page.reload();
    await shows(logOf(page), "I have added");
    stream.write(" the to-do");
    await shows(logOf(page), "I have added the to-do");
    await page.getByRole("link", { name: "Writing…" }).click();
    await page.getByText("create_todo").click();
    await shows(page.getByRole("figure", { name: "Result" }), "Renew");
    await page.goBack();
    await button(page, "Stop clerk").click();
    await shows(page, "owner stopped this.");
    expect(await accessibilityProblems(page)).toEqual([]);
  });

  test("an administrator rewrites a prompt, and sets a budget that is then shown as used up", async () => {
    const bus = await startAssistant();
    const page = await openPage(bus, "/chat/prompts");
    await button(page, "Edit Memory").click();
    await page.getByLabel("Text").fill("Remember birthdays.");
    await button(page, "Save").click();
    await shows(page, "Built in, edited");
    bus.model.script({ text: "Hello", cost: 2.5 });
    await bus.ask(bus.owner, "Hello");
    expect(bus.model.heard()).toContain("Remember birthdays.");

    await page.goto("/chat/usage");
    await button(page, "Set the budget of ai").click();
    await page.getByLabel("Dollars").fill("2");
    await button(page, "Save").click();
    await shows(page, "$2.50 of $2.00");
    await shows(page, "Used up");
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(page.errors).toEqual([]);
  });
});
