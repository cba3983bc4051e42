import { expect, test } from "vitest";
import { startBus } from "#test";
import {
  accessibilityProblems,
  browserSuite,
  button,
  DESKTOP,
  isGone,
  logOf,
  openPage,
  PHONE,
  shows,
} from "../support/browser.ts";
import { playSampleTeam } from "../support/sample-team.ts";

const heading = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();

browserSuite("the app as a whole", () => {
  test.each([
    { viewport: PHONE, colorScheme: "dark" },
    { viewport: DESKTOP, colorScheme: "light" },
  ])(
    "at $viewport.width px, in $colorScheme, every page fits, axe finds nothing serious, and the console shows no error",
    { timeout: 180_000 },
    async (options) => {
      const bus = await startBus({ agents: [] });
      const { plan, threadId, grok } = await playSampleTeam(bus);
      await bus.admin("enrol_agent", { name: "dot", type: "dot" });
      const text = `@owner ${"long".repeat(40)}\n\n- [x] a\n\n| b |\n| - |\n| c |\n\n[answers: ${"Yes, go ahead ".repeat(8)}| No]`;
      await grok("send_room_message", { room: "checkout", text });
      const page = await openPage(bus, "/chat", options);

      async function check(where) {
        await isGone(page.getByRole("status", { name: "Loading" }).first());
        expect(await accessibilityProblems(page), where).toEqual([]);
        const tooWide = await page.evaluate(() =>
          [...document.querySelectorAll("html, main, main > section, [role=log], [role=dialog]")]
            .filter((box) => box.scrollWidth > box.clientWidth)
            .map((box) => box.tagName),
        );
        expect(tooWide, where).toEqual([]);
        expect(await page.locator("body").innerText(), where).not.toMatch(/undefined|NaN|\[object/);
      }

      const lastToLoad = {
        "/rooms": "checkout",
        "/rooms/checkout": "12 of 12 checks",
        "/threads": "Key format",
        [`/threads/${threadId}`]: "Answered",
        "/tasks": "Unplanned",
        "/tasks/AB-101": "marked it done",
        "/plans": "1 of 5 done",
        [`/plans/${plan.id}`]: "Approved by owner",
        "/reservations": "src/queue/retry.ts",
        "/activity": "reserved 2 paths",
        "/board": "checkout attempt",
        "/agents/dot": "No client is connected yet.",
        "/settings": "Sign out everywhere",
        "/nowhere": "There is no such page",
        "/": "12 of 12 checks",
      };
      for (const [path, words] of Object.entries(lastToLoad)) {
        await page.evaluate((url) => history.pushState({}, "", url), `/chat${path}`);
        await shows(page.getByRole("main"), words);
        await check(path);
      }
      await button(page, "Edit").click();
      await button(page, "Save changes").waitFor();
      await check("the plan editor");
      await page.keyboard.press("Escape");
      await page.getByRole("button", { name: /^(More|Search)/ }).click();
      await page.getByRole("menuitem", { name: "grok" }).waitFor();
      await check("the palette");
      expect(page.errors).toEqual([]);
    },
  );

  test("the keyboard alone reaches every destination, and the palette finds an old message", async () => {
    const bus = await startBus();
    const post = (text) => bus.owner.call("send_room_message", { room: "general", text });
    await post("The walrus is in the parser.");
    await Promise.all(Array.from({ length: 60 }, (_, index) => post(`post ${index}`)));
    const page = await openPage(bus, "/chat");
    await heading(page, "Needs you");
    for (const key of "gt") await page.keyboard.press(key);
    await heading(page, "Tasks");

    async function choose(typed, found) {
      await page.keyboard.press("Control+k");
      await page.getByRole("dialog").getByRole("textbox").pressSequentially(typed);
      await page.locator("[role=menuitem][data-focused]", { hasText: found }).waitFor();
      await page.keyboard.press("Enter");
      await isGone(page.getByRole("dialog"));
    }
    await choose("schedule", "Automations");
    await heading(page, "Automations");
    await choose("jobs", "Jobs");
    await page.waitForURL("**/automations/jobs");
    await choose("boa", "Board");
    await heading(page, "Board");
    await choose("walr", "walrus");
    const found = logOf(page).getByText("The walrus is in the parser.");
    await found.waitFor();
    expect((await found.boundingBox()).y).toBeGreaterThan(0);

    const sidebar = await page.locator("aside nav > :first-child a").allInnerTexts();
    await page.keyboard.press("/");
    const offered = page.getByRole("group", { name: "Go to" }).getByRole("menuitem");
    await offered.first().waitFor();
    expect((await offered.allInnerTexts()).map((text) => text.split("\n")[0])).toEqual(sidebar);
  });

  test("a sidebar that is longer than the window shows the entry of the current page", async () => {
    const bus = await startBus();
    for (let n = 10; n < 40; n++) await bus.admin("seed_room", { name: `room-${n}`, members: ["owner"] });
    const page = await openPage(bus, "/chat/rooms/room-39");
    const entry = page.locator("aside nav [aria-current]", { hasText: "room-39" });
    await entry.waitFor();
    const [list, current] = [await page.locator("aside nav").boundingBox(), await entry.boundingBox()];
    expect(current.y + current.height).toBeLessThanOrEqual(list.y + list.height);
  });

  test("the theme follows the device until it is switched, and is then remembered", async () => {
    const page = await openPage(await startBus(), "/chat", { colorScheme: "dark" });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await button(page, "Switch to the light theme").click();
    const light = await background();
    await page.reload();
    expect(light).not.toBe(dark);
    expect(await background()).toBe(light);
  });
});
