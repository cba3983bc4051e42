import { expect, test } from "vitest";
import { SERVER, TOOLSETS } from "#kernel";
import { startBus, until } from "#test";
import { enrol } from "../../src/bus/members/enrolment.ts";
import {
  accessibilityProblems,
  browserSuite,
  button,
  DESKTOP,
  isGone,
  openPage,
  PHONE,
  shows,
} from "../support/browser.ts";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const add = (client, term, fields) => client.call("create_term", { term, definition: "a meaning", ...fields });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const option = (page, name) => page.getByRole("menu").getByText(name, { exact: true });
const field = (page, label) => page.getByLabel(label, { exact: true });

async function expectSound(page) {
  expect(await accessibilityProblems(page)).toEqual([]);
  const overflow = await page.locator("main header + section").evaluate((part) => part.scrollWidth - part.clientWidth);
  expect(overflow).toBe(0);
}

browserSuite("item pages", () => {
  test.each([PHONE, DESKTOP])("terms are added, filed, shared, deleted and restored at $width px", async (viewport) => {
    const bus = await start();
    const page = await openPage(bus, "/chat/terms", { viewport });
    await shows(page, "No terms yet");
    await button(page, "New term").click();
    await field(page, "Term").fill("SLA");
    await field(page, "Definition").fill("what we promise");
    await button(page, "Add").click();
    await add(bus.codex, "TTL");

    for (const term of ["SLA", "TTL"]) await field(page, `Select ${term}`).check();
    await expectSound(page);
    await button(page, "Add to collection").click();
    await page.getByRole("textbox", { name: "Find or make a collection" }).fill("Ops");
    await option(page, "Make “Ops”").click();
    await shows(page, "Added to Ops.");
    await button(page, "Share").click();
    await option(page, "Workspace").click();
    await shows(page, "Visibility is now workspace.");
    const filed = { visibility: "workspace", collections: ["Ops"] };
    expect((await bus.owner.call("list_terms")).terms).toMatchObject([filed, filed]);

    await button(page, "Delete").click();
    await shows(page, "No terms yet");
    await button(page, "Open the trash").click();
    await button(page, "Restore SLA").click();
    await button(page, "Delete “TTL” for good").click();
    await button(page.getByRole("dialog"), "Delete").click();
    await shows(page, "The trash is empty");
    await button(page, "Leave the trash").click();
    await link(page, "SLA").waitFor();
    expect((await bus.owner.call("list_terms")).count).toBe(1);
    expect(page.errors).toEqual([]);
  });

  test("the picker hides empty collections, finds one by name, and narrows the list", async () => {
    const bus = await start();
    await add(bus.owner, "SLA", { collection: "Ops" });
    await add(bus.owner, "NDA", { collection: "Legal" });
    await bus.owner.call("create_collection", { name: "Someday" });
    const page = await openPage(bus, "/chat/terms");
    await button(page, "All collections").click();
    await option(page, "Ops").waitFor();
    expect(await option(page, "Someday").count()).toBe(0);
    await button(page, "Show empty (1)").click();
    await option(page, "Someday").waitFor();
    await expectSound(page);

    await page.getByRole("textbox", { name: "Find a collection" }).pressSequentially("leg");
    await isGone(option(page, "Ops"));
    await page.locator("[role=menuitemradio][data-focused]").waitFor();
    await page.keyboard.press("Enter");
    await isGone(link(page, "SLA"));
    await page.reload();
    await link(page, "NDA").waitFor();
    expect(await link(page, "SLA").count()).toBe(0);
    await button(page, "Stop filtering by Legal").click();
    await link(page, "SLA").waitFor();
  });

  test("two browsers see each other's change, and neither loses what it typed", async () => {
    const bus = await start();
    await bus.app.services.write(SERVER, (change) =>
      enrol(change, { name: "pat", type: "person", toolsets: TOOLSETS }),
    );
    const { id } = await add(bus.owner, "SLA");
    const owners = await openPage(bus, `/chat/terms/${id}`);
    const pats = await openPage(bus, "/chat/terms", { as: await bus.signIn("pat") });
    await shows(pats, "No terms yet");

    await button(owners, "Visibility: Private").click();
    await option(owners, "Workspace").click();
    await link(pats, "SLA").click();
    await field(pats, "Notes").fill("from pat");
    await button(pats, "Save").click();
    await until(async () => (await field(owners, "Notes").inputValue()) === "from pat");

    await field(owners, "Definition").fill("the owner's words");
    await field(pats, "Definition").fill("pat's words");
    await button(pats, "Save").click();
    await shows(owners, "pat changed this while you were editing.");
    await button(owners, "Keep mine").click();
    await button(owners, "Save").click();
    await until(async () => (await field(pats, "Definition").inputValue()) === "the owner's words");

    await field(pats, "Notes").fill("not saved yet");
    await button(owners, "Delete SLA").click();
    await shows(pats, "Not found");
    expect(await field(pats, "Notes").inputValue()).toBe("not saved yet");
  });

  test("what is typed while a save is on its way stays, and is saved next", async () => {
    const bus = await start();
    const { id } = await add(bus.owner, "SLA");
    const page = await openPage(bus, `/chat/terms/${id}`);
    await field(page, "Notes").fill("first");
    await page.route(
      ({ pathname }) => pathname === `/chat/api/terms/${id}`,
      async (route) => {
        if (route.request().method() === "PATCH") await field(page, "Notes").fill("first, and more");
        await route.continue();
      },
    );
    await button(page, "Save").click();
    await shows(page, "Saved.");
    expect(await field(page, "Notes").inputValue()).toBe("first, and more");

    await button(page, "Save").click();
    await until(async () => (await bus.owner.call("get_term", { id })).notes === "first, and more");
  });

  test.each([PHONE, DESKTOP])("a collection is made, filled, renamed and emptied at $width px", async (viewport) => {
    const bus = await start();
    await add(bus.codex, "SLA", { definition: "x".repeat(397) });
    const page = await openPage(bus, "/chat/collections", { viewport });
    await button(page, "New collection").click();
    await field(page, "Name").fill("Ops");
    await button(page, "Add").click();
    await link(page, "Ops").waitFor();
    await expectSound(page);
    await link(page, "Ops").click();

    await button(page, "Add from Terms").click();
    await option(page, "SLA").click();
    await shows(page, "1 item, about 100 tokens");
    await button(page, "Rename or describe").click();
    await field(page, "Name").fill("Operations");
    await button(page, "Save").click();
    await page.getByRole("heading", { name: "Operations" }).waitFor();
    await expectSound(page);

    await button(page, "Remove SLA from the collection").click();
    await shows(page, "Add the first thing");
    expect(page.errors).toEqual([]);
  });

  test.each([PHONE, DESKTOP])("a memory is added, pinned, changed and forgotten at $width px", async (viewport) => {
    const bus = await start();
    const page = await openPage(bus, "/chat/memory", { viewport });
    await button(page, "New memory").click();
    await field(page, "What to remember").fill("Likes tabs");
    await button(page, "Add").click();
    await button(page, "Pin Likes tabs").click();
    await page.getByRole("heading", { name: "Pinned" }).waitFor();
    await expectSound(page);

    await link(page, "Likes tabs").click();
    await field(page, "What to remember").fill("Likes spaces");
    await button(page, "Save").click();
    await shows(page, "Saved.");
    expect((await bus.owner.call("list_memories")).memories).toMatchObject([{ content: "Likes spaces", pinned: true }]);
    await button(page, "Delete Likes spaces").click();
    await shows(page, "No memories yet");
  });

  test("the workspace is one line of the sidebar until it is opened, and search leads to an item", async () => {
    const bus = await start();
    await add(bus.codex, "Walrus");
    const page = await openPage(bus, "/chat/tasks");
    await button(page, "Workspace").waitFor();
    expect(await link(page, "Terms").count()).toBe(0);
    await button(page, "Workspace").click();
    await link(page, "Terms").waitFor();

    await page.keyboard.press("Control+k");
    await page.getByRole("textbox", { name: "Search or jump to" }).fill("walrus");
    await option(page, "Walrus").click();
    await page.getByRole("heading", { name: "Walrus" }).waitFor();
  });
});
