import { expect, test } from "vitest";
import { DAY, HOUR, isoTime, SERVER, TOOLSETS } from "#kernel";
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

/** It is noon on the 10th of next month. `day(2)` is the 12th. The to-dos are listed in the order given. */
async function withTodos(make) {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const now = new Date(bus.now());
  await bus.advance(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1, 10) + 12 * HOUR - now.getTime());
  const owner = await bus.signIn("owner");
  const day = (ahead) => isoTime(bus.now() + ahead * DAY).slice(0, 10);
  for (const todo of make(day).toReversed()) await owner.call("create_todo", todo);
  const saved = async (field) => (await owner.call("list_todos")).todos.map((todo) => todo[field]);
  /** Resolves once the server has these values, in the manual order. */
  const becomes = (field, values) => expect.poll(() => saved(field), { timeout: 20_000 }).toEqual(values);
  return { ...bus, owner, day, becomes };
}

const pile = (page, name) => page.getByRole("grid", { name, exact: true });
const entry = (scope, name) => scope.getByRole("row", { name, exact: true });
const dayPile = (page, day) =>
  pile(page, new Date(day).toLocaleDateString("en", { dateStyle: "full", timeZone: "UTC" }));
const view = (page, name) => page.getByRole("radiogroup", { name: "View" }).getByText(name).click();

async function drag(page, from, to, { x = 0.5, y = 0.5 } = {}) {
  await from.hover();
  await page.mouse.down();
  const box = await to.boundingBox();
  await page.mouse.move(box.x + box.width * x, box.y + box.height * y, { steps: 4 });
  await page.mouse.move(box.x + box.width * x + 1, box.y + box.height * y);
  await page.mouse.up();
}

/** Picks the row up, presses a key until the target has the focus, and drops it. */
async function dragByKeyboard(page, row, key, target) {
  const focused = () =>
    page.evaluate(() => {
      const { activeElement: element } = document;
      return (
        element.getAttribute("aria-roledescription") &&
        `${element.closest("[role=grid]").ariaLabel}: ${element.ariaLabel}`
      );
    });
  await row.focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await until(focused);
  for (let presses = 0; presses < 15 && !(await focused())?.includes(target); presses++) await page.keyboard.press(key);
  await page.keyboard.press("Enter");
}

browserSuite("to-dos", () => {
  test("the list adds, reorders by drag and by keyboard, selects and ticks", async () => {
    const bus = await withTodos(() => [{ title: "b" }, { title: "c" }]);
    const page = await openPage(bus, "/chat/todos");
    await page.getByLabel("Add a to-do").fill("a");
    await page.keyboard.press("Enter");
    await drag(page, entry(page, "a"), entry(page, "c"), { y: 0.9 });
    await bus.becomes("title", ["b", "c", "a"]);
    await dragByKeyboard(page, entry(page, "b"), "ArrowDown", "between c and a");
    await bus.becomes("title", ["c", "b", "a"]);

    await page.getByLabel("Select c").click();
    await shows(page, "1 selected");
    await entry(page, "b").getByTitle("Click to finish").click();
    await entry(pile(page, "Done"), "b").waitFor();
    await button(page, "Undo").click();
    await isGone(pile(page, "Done"));
    await bus.becomes("status", ["triage", "triage", "triage"]);
    expect(page.errors).toEqual([]);
  });

  test("the board changes a lane by drag and by keyboard, and follows an agent's work", async () => {
    const bus = await withTodos(() => [{ title: "a" }, { title: "b" }, { title: "c", status: "doing" }]);
    const page = await openPage(bus, "/chat/todos?view=board");
    await drag(page, entry(page, "b"), entry(page, "c"), { y: 0.9 });
    await bus.becomes("title", ["a", "c", "b"]);
    await dragByKeyboard(page, entry(page, "a"), "Tab", "Blocked:");
    await bus.becomes("status", ["blocked", "doing", "doing"]);
    await entry(pile(page, "Blocked"), "a").and(page.locator(":focus")).waitFor();

    await entry(page, "a").click();
    await page.getByLabel("Assignee").selectOption("codex");
    await button(page, "Save").click();
    await shows(page.getByRole("region", { name: "Its task" }), "AB-101");
    await page.getByRole("link", { name: "Back to To-dos" }).click();
    await entry(pile(page, "Blocked"), "a").waitFor();
    await bus.codex.call("update_task", { id: "AB-101", status: "done", result: "renewed for a year" });
    await entry(pile(page, "Done"), "a").click();
    await shows(page, "renewed for a year");
    expect(page.errors).toEqual([]);
  });

  test("two people see each other's changes, marked as news, and a card's menu assigns by keyboard", async () => {
    const bus = await withTodos(() => [{ title: "shared", visibility: "workspace" }, { title: "private" }]);
    await bus.app.services.write(SERVER, (change) =>
      enrol(change, { name: "pat", type: "person", toolsets: TOOLSETS }),
    );
    const mine = await openPage(bus, "/chat/todos?view=board");
    const theirs = await openPage(bus, "/chat/todos?view=board", { as: await bus.signIn("pat") });
    await entry(theirs, "shared").waitFor();
    expect(await entry(theirs, "private").count()).toBe(0);

    await entry(mine, "shared").waitFor();
    const news = (page) => page.locator("[data-changed]");
    const marked = news(entry(pile(mine, "Blocked"), "shared")).waitFor({ state: "attached" });
    await Promise.all([marked, drag(theirs, entry(theirs, "shared"), pile(theirs, "Blocked"))]);
    expect(await news(theirs).count()).toBe(0);

    await button(mine, "Move shared").press("Enter");
    await mine.getByRole("menuitem", { name: "Assign to" }).press("ArrowRight");
    await mine.getByRole("menuitem", { name: "codex" }).press("Enter");
    await shows(entry(theirs, "shared"), "codex · AB-101");
    expect((await bus.codex.call("list_my_tasks")).tasks).toMatchObject([{ title: "shared", status: "blocked" }]);
    await bus.owner.call("update_todo", { id: "shared", visibility: "private" });
    await isGone(entry(theirs, "shared"));
    expect([mine.errors, theirs.errors]).toEqual([[], []]);
  });

  test("time and the calendar reschedule by drag, in the workspace's days and never into the past", async () => {
    const bus = await withTodos((day) => [{ title: "a" }, { title: "b", due_date: day(-1) }]);
    const page = await openPage(bus, "/chat/todos?view=time", { timezoneId: "Pacific/Kiritimati" });
    await drag(page, entry(page, "a"), pile(page, "Overdue"));
    await drag(page, entry(pile(page, "Overdue"), "b"), pile(page, "Today"));
    await bus.becomes("due_date", [null, bus.day(0)]);

    await view(page, "Calendar");
    await drag(page, entry(pile(page, "No date"), "a"), dayPile(page, bus.day(3)));
    await bus.becomes("due_date", [bus.day(3), bus.day(0)]);
    await dragByKeyboard(page, entry(page, "b"), "Tab", " 18, ");
    await bus.becomes("due_date", [bus.day(3), bus.day(8)]);
    await drag(page, entry(page, "a"), pile(page, "No date"));
    await bus.becomes("due_date", [null, bus.day(8)]);
  });

  test("focus offers one to-do at a time, the most pressing first", async () => {
    const bus = await withTodos((day) => [
      { title: "a" },
      { title: "b", status: "blocked" },
      { title: "c", due_date: day(-2) },
    ]);
    const page = await openPage(bus, "/chat/todos");
    await view(page, "Focus");
    const offers = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
    await offers("c");
    await page.keyboard.press("3");
    await offers("b");
    await page.getByLabel("Add a to-do").press("1");
    await button(page, "Skip").click();
    await offers("a");
    await page.keyboard.press("1");
    await offers("That was the last one");
    await bus.becomes("status", ["done", "blocked", "triage"]);
    await bus.becomes("due_date", [null, null, bus.day(1)]);
  });

  test("on a phone a menu moves a card, and a move that the server refuses is taken back", async () => {
    const bus = await withTodos(() => [{ title: "a" }]);
    const page = await openPage(bus, "/chat/todos?view=board", { viewport: PHONE, hasTouch: true });
    async function moveTo(name) {
      await button(page, "Move a").tap();
      await page.getByRole("menuitem", { name }).tap();
    }
    await moveTo("Doing");
    await bus.becomes("status", ["doing"]);
    await moveTo("Due");
    await page.getByRole("menuitem", { name: "Tomorrow" }).tap();
    await bus.becomes("due_date", [bus.day(1)]);

    const json = { error: "unavailable", detail: "The database is down." };
    await page.route("**/api/todos/*", (route) => route.fulfill({ status: 503, json }));
    await moveTo("Blocked");
    await shows(page, json.detail);
    await entry(pile(page, "Doing"), "a").waitFor();
  });

  test.each([PHONE, DESKTOP])("every view is accessible and fits $width px", async (viewport) => {
    const bus = await withTodos((day) => [
      { title: "Renew the domain", notes: "By **card**", due_date: day(-1), assignee: "codex", collection: "Ops" },
      { title: "x".repeat(300), due_date: day(0), visibility: "workspace" },
      { title: "Pay", done: true },
    ]);
    const page = await openPage(bus, "/chat/todos", { viewport });
    async function check(landmark) {
      await landmark.waitFor();
      expect(await accessibilityProblems(page)).toEqual([]);
      const overflow = (main) => [...main.children].some((part) => part.scrollWidth > part.clientWidth);
      expect(await page.getByRole("main").evaluate(overflow)).toBe(false);
    }
    await check(pile(page, "Open to-dos"));
    const landmarks = {
      Board: pile(page, "Triage"),
      Time: pile(page, "Later"),
      Calendar: button(page, "Next month"),
      Focus: button(page, "Skip"),
    };
    for (const [name, landmark] of Object.entries(landmarks)) await view(page, name).then(() => check(landmark));
    await page.getByRole("link", { name: "Renew the domain" }).click();
    await check(page.getByRole("region", { name: "Its task" }));
  });
});
