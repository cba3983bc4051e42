import { expect, test } from "vitest";
import { startBus } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, PHONE, shows } from "../support/browser.ts";
import { playSampleTeam } from "../support/sample-team.ts";

const link = (scope, name) => scope.getByRole("link", { name, exact: true });
const shown = (page, label) => page.getByRole("figure", { name: label, exact: true }).innerText();
const go = (page, path) => page.evaluate((url) => history.pushState({}, "", url), `/chat${path}`);

async function choosePassword(page, password) {
  await page.getByLabel("New password").fill(password);
  await page.getByLabel("Repeat it").fill(password);
  await page.keyboard.press("Enter");
}

browserSuite("people", () => {
  test("an invited member joins, makes a key, is promoted, resets their password and is removed", {
    timeout: 120_000,
  }, async () => {
    const bus = await startBus({ settings: { OWNER_PASSWORD: "the owner's own" } });
    const owner = await openPage(bus, "/chat/people");
    await button(owner, "Invite").click();
    await owner.getByLabel("Label").fill("For Ada");
    await button(owner, "Create link").click();
    const invite = await shown(owner, "the link");
    await button(owner, "Done").click();

    const ada = await openPage(bus, invite, { as: null });
    await shows(ada, "You were invited by owner");
    expect(await accessibilityProblems(ada)).toEqual([]);
    await ada.getByLabel("User name").fill("codex");
    await ada.getByLabel("Full name").fill("Ada Lovelace");
    await choosePassword(ada, "correct horse");
    await shows(ada, "The name codex is taken");
    await ada.getByLabel("User name").fill("ada");
    await ada.keyboard.press("Enter");
    await link(ada, "See the rooms").click();
    await button(ada, "Join general").click();
    await shows(owner, "Used up");
    await link(owner, "Ada Lovelace").click();

    await link(ada, "Settings").click();
    await ada.getByLabel("What you do").fill("Ask me about engines");
    await button(ada, "Save profile").click();
    await shows(owner, "Ask me about engines");
    await button(ada, "New key").click();
    await ada.getByRole("dialog").getByLabel("Name").fill("laptop");
    await button(ada, "Create key").click();
    const key = bus.withToken(await shown(ada, "the key"));
    expect(await key.call("whoami")).toMatchObject({ agent: "ada" });
    await button(ada, "Done").click();
    await button(ada, "Revoke the key ada.laptop").click();
    await button(ada, "Revoke").click();
    await isGone(ada.getByRole("dialog"));
    expect(await key.outcome("whoami")).toBe("unauthorized");

    expect(await button(ada, "Save time zone").count()).toBe(0);
    await owner.getByRole("combobox", { name: "Role" }).selectOption("Administrator");
    await button(owner, "Save role").click();
    await button(ada, "Save time zone").waitFor();

    await ada.goto(invite);
    await shows(ada, "This invite has been used up");
    await button(owner, "Make a reset link").click();
    await ada.goto(await shown(owner, "the link"));
    expect(await accessibilityProblems(owner)).toEqual([]);
    await choosePassword(ada, "battery staple");
    await shows(ada, "Needs you");

    await button(owner, "Remove ada").click();
    await button(owner, "Remove").click();
    await shows(owner, "ada was removed");
    await button(ada, "Sign in").waitFor();
    expect(owner.errors).toEqual([]);
  });

  test("an invite-only room appears to a member when they are let in, and goes when they are removed", async () => {
    const bus = await startBus();
    const ada = await openPage(bus, "/chat/rooms", { as: await bus.addPerson("ada") });
    const bo = await openPage(bus, "/chat/rooms/merger", { as: await bus.addPerson("bo") });
    await button(ada, "New room").click();
    await ada.getByLabel("Name").fill("merger");
    await ada.getByLabel("Invite-only").check();
    await ada.getByLabel("codex").check();
    await button(ada, "Create room").click();
    await button(ada, "Members: 2").waitFor();
    await bus.codex.call("send_room_message", { room: "merger", text: "The zebra deal is on." });
    await bus.codex.call("add_member", { room: "merger", agent: "bo" });
    await shows(bo, "No such room");

    await ada.getByRole("link", { name: "Needs you" }).click();
    await button(ada, "Add bo").click();
    await shows(bo, "The zebra deal is on.");
    await go(ada, "/rooms/merger");
    await button(ada, "Members: 3").click();
    expect(await accessibilityProblems(ada)).toEqual([]);
    await button(ada, "Remove bo").click();
    await shows(bo, "No such room");

    await button(ada, "Open up #merger").click();
    await button(ada, "Open up").click();
    await shows(ada, "Anyone can join it");
    await button(ada, "Leave #merger").click();
    await button(ada, "Leave").click();
    await button(ada, "Join merger").waitFor();
    await go(bo, "/rooms");
    await button(bo, "Join merger").waitFor();
  });

  test("an administrator sets the time zone, and a feature that they turn off goes from everyone's app", async () => {
    const bus = await startBus();
    const owner = await openPage(bus, "/chat/settings", { timezoneId: "America/New_York" });
    await button(owner, "Use America/New York, as this device does").click();
    await shows(owner, "Time zone saved.");
    expect(await bus.codex.call("get_preferences")).toMatchObject({ time_zone: "America/New_York" });

    await bus.codex.call("board_put", { key: "walrus", value: "The walrus is in the parser." });
    await bus.admin("set_feature_flag", { feature: "settings", enabled: false });
    const ada = await openPage(bus, "/chat/board", { as: await bus.addPerson("ada") });
    await shows(ada, "The walrus is in the parser.");
    await owner.getByRole("checkbox", { name: "Board", exact: true }).click();
    await shows(ada, "This feature is turned off");
    expect(await link(ada, "Board").count()).toBe(0);
    await ada.keyboard.press("/");
    await ada.getByRole("menuitem", { name: "Settings" }).waitFor();
    expect(await ada.getByRole("menuitem", { name: /^Board\b/ }).count()).toBe(0);
    await ada.keyboard.press("Escape");

    await owner.getByRole("checkbox", { name: "Board", exact: true }).click();
    await shows(ada, "The walrus is in the parser.");
    expect([...owner.errors, ...ada.errors]).toEqual([]);
  });

  test("no page asks for what a member may not have, or overflows their phone", { timeout: 120_000 }, async () => {
    const bus = await startBus({ agents: [] });
    const { plan } = await playSampleTeam(bus);
    const ada = await bus.addPerson("ada");
    await ada.call("join_room", { room: "checkout" });
    const page = await openPage(bus, "/chat", { as: ada, viewport: PHONE });
    await shows(page, "Today");
    await page.setViewportSize({ width: 1280, height: 800 });
    await button(page, "Workspace").click();
    const listed = await page.locator("aside nav a").evaluateAll((links) => links.map(({ pathname }) => pathname));
    await page.setViewportSize(PHONE);
    const details = ["/agents/grok", "/agents/owner", "/agents/nobody", "/tasks/AB-101", `/plans/${plan.id}`];

    for (const path of [...details, ...listed.map((each) => each.replace("/chat", ""))]) {
      const title = await page.title();
      await go(page, path);
      await page.waitForFunction((before) => document.title !== before, title);
      await isGone(page.getByRole("status", { name: "Loading" }).first());
      expect(await page.getByRole("alert").allInnerTexts(), path).toEqual([]);
      const overflows = (box) => box.scrollWidth > box.clientWidth;
      expect(await page.getByRole("main").evaluate(overflows), path).toBe(false);
    }
    expect(page.errors).toEqual([]);
  });
});
