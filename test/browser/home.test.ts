import { expect, test } from "vitest";
import { startBus } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, PHONE, shows } from "../support/browser.ts";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const card = (page, name) => page.getByRole("listitem", { name, exact: true });
const heading = (page, name) => page.getByRole("heading", { name, level: 1 }).waitFor();

browserSuite("Home", () => {
  test("stands behind Needs you, follows the workspace, and leads to every page", async () => {
    const bus = await start();
    await bus.owner.call("create_todo", { title: "Renew the domain", due_date: "2020-01-01" });
    const tasks = [{ title: "Tag it", assignee: "codex" }];
    await bus.claude.call("propose_plan", { room: "general", title: "Ship 2.0", summary: "At last", tasks });
    const page = await openPage(bus, "/chat");
    await heading(page, "Needs you");
    expect(await page.getByRole("link", { name: "Home" }).count()).toBe(0);

    await page.keyboard.type("gh");
    await heading(page, "Home");
    await shows(page.getByRole("region", { name: "Needs you" }), "Ship 2.0");
    await shows(card(page, "Open to-dos"), "1 overdue");
    expect(await page.getByRole("table", { name: "Activity in the last 14 days" }).getByRole("row").count()).toBe(14);

    await bus.codex.call("create_todo", { title: "Write the notes", visibility: "workspace" });
    await page.getByLabel("Complete Write the notes").click();
    await shows(card(page, "Open to-dos"), "50% done");
    await isGone(page.getByLabel("Complete Write the notes"));
    expect(await accessibilityProblems(page)).toEqual([]);

    await bus.owner.call("set_feature_flag", { feature: "files", enabled: false });
    await isGone(card(page, "Files"));
    await isGone(button(page, "Upload"));

    await page.getByRole("radiogroup", { name: "Tab" }).getByText("Explore").click();
    await page.getByLabel("Find a feature").fill("words mean");
    await page.getByRole("main").getByRole("link", { name: "Terms" }).click();
    await heading(page, "Terms");
    expect(page.errors).toEqual([]);
  });

  test("takes a widget from the form and one from an agent, keeps them current, and moves, edits and removes them", async () => {
    const bus = await start();
    const { codex } = bus;
    const columns = [{ name: "city" }, { name: "amount", type: "integer" }];
    const { id } = await codex.call("create_table", { name: "Orders", columns, visibility: "workspace" });
    const order = (city, amount) => codex.call("add_table_row", { id, values: { city, amount } });
    await Promise.all([order("Oslo", 10), order("Oslo", 5), order("<b>Bern</b>", 1)]);
    const page = await openPage(bus, "/chat/home", { viewport: PHONE });

    await button(page, "New widget").click();
    const form = page.getByRole("dialog");
    await form.getByLabel("Title", { exact: true }).fill("Takings");
    const choices = { Show: "Chart", From: "A table", Table: "Orders", "Group by": "city", Measure: "Sum" };
    for (const [name, label] of Object.entries(choices)) {
      await form.getByRole("combobox", { name, exact: true }).selectOption({ label });
    }
    await form.getByRole("row", { name: "Oslo 15" }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(form, "Add").click();
    await card(page, "Takings").getByRole("row", { name: "<b>Bern</b> 1" }).waitFor();

    const latest = { title: "Latest", type: "list", source: "table", spec: { table: "Orders" } };
    await codex.call("create_widget", { ...latest, visibility: "workspace" });
    await order("Oslo", 100);
    await card(page, "Takings").getByRole("row", { name: "Oslo 115" }).waitFor();
    await card(page, "Latest").getByRole("row", { name: "Oslo 100" }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);

    async function choose(title, name) {
      await button(page, `Options for ${title}`).click();
      await page.getByRole("menuitem", { name }).click();
    }
    await choose("Latest", "Move earlier");
    await page.getByRole("heading", { level: 3 }).first().getByText("Latest").waitFor();
    await choose("Latest", "Remove");
    await isGone(card(page, "Latest"));

    await choose("Takings", "Edit");
    await button(page, "Add a condition").click();
    await page.getByLabel("Value of condition 1").fill("Oslo");
    await button(page, "Save").click();
    await shows(page, "Saved.");
    expect((await bus.owner.call("read_widget", { id: "Takings" })).points).toEqual([{ label: "Oslo", value: 115 }]);
    expect(page.errors).toEqual([]);
  });
});
