import { expect, test } from "vitest";
import { compilerModel, startKnowledge } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, shows } from "../support/browser.ts";

const tab = (page, name) => page.getByRole("radiogroup", { name: "View" }).getByText(name).click();

browserSuite("knowledge in a browser", () => {
  test("a collection is compiled with live progress, and its contradiction is settled in Needs you", async () => {
    const bus = await startKnowledge();
    await bus.source("Refunds: The window is 30 days. The form is <b>online</b>.\nSupport: The desk is in Oslo.");
    await bus.source("Refunds: The window is 14 days.");
    const page = await openPage(bus, "/chat/knowledge");
    await shows(page, "Nothing is compiled yet");

    let release: () => void;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    bus.model.script(compilerModel(), (request) => released.then(() => compilerModel()(request)));
    await button(page, "Compile").click();
    await button(page, "Start").click();
    await shows(page, "Read 1 of 2 sources: 2 new pages.");
    await shows(page, "Reading…");
    expect(await accessibilityProblems(page)).toEqual([]);
    release();
    await shows(page, "Read 2 sources: 2 new pages, 1 contradiction.");
    await tab(page, "Review (1)");
    await shows(page.getByRole("region", { name: "Proposed" }), "The window is 14 days.");

    await page.goto("/chat");
    const [now, proposed] = ["The page now", "Proposed"].map((name) => page.getByRole("region", { name }));
    await shows(now, "The window is 30 days. The form is <b>online</b>.");
    expect((await now.boundingBox()).y).toBe((await proposed.boundingBox()).y);
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Reword").click();
    await page.getByLabel("Your wording").fill("The window is 14 days. Ask Support.");
    await button(page, "Accept my wording").click();
    await shows(page, "Nothing needs you");

    await page.goto("/chat/knowledge");
    await page.getByRole("link", { name: "Refunds" }).click();
    await shows(page, "Last confirmed by owner");
    await shows(page, "The window is 14 days. Ask Support.");
    await shows(page.getByRole("region", { name: "Claims and their sources" }), "Note 2");
    await shows(page.getByRole("region", { name: "Linked pages" }), "Support");
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(page.errors.filter((error) => !error.includes("404"))).toEqual([]);
  });

  test("a person sets a policy, and edits a page", async () => {
    const bus = await startKnowledge();
    const [id] = await bus.learn("Refunds: The window is 30 days.");
    await bus.codex.call("update_artifact", { id, content: "To be decided" });
    await bus.compile();
    const page = await openPage(bus, "/chat/knowledge?tab=policy");
    await page.getByLabel("Autonomy").selectOption("auto");
    await page.getByLabel("Never unattended").fill("client-facing\n\nmoney");
    await page.getByLabel("person", { exact: true }).uncheck();
    await button(page, "Save").click();
    await shows(page, "Saved.");
    expect(await accessibilityProblems(page)).toEqual([]);
    const { policy } = await bus.codex.call("get_compile_policy", { collection: bus.collection });
    expect(policy).toMatchObject({ autonomy: "auto", never_auto: ["client-facing", "money"], min_confidence: 0.6 });
    expect(policy.page_kinds).not.toContain("person");

    await tab(page, "Compiled");
    await page.getByRole("link", { name: "Refunds" }).click();
    await shows(page, "No longer in this source");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Edit").click();
    await page.getByLabel("Text", { exact: true }).fill("We give no refunds.");
    await button(page, "Save").click();
    await shows(page, "Last confirmed by owner");
    expect(await bus.page("refunds")).toMatchObject({ status: "confirmed", text: "We give no refunds.", claims: [] });
  });
});
