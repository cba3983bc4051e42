import { expect, test } from "vitest";
import { startBus } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, shows } from "../support/browser.ts";

const PASSWORD = "correct horse battery";

browserSuite("signing in", () => {
  test("the owner chooses a password, is led to a first agent, and signs out and in again", async () => {
    const bus = await startBus({ agents: [] });
    const page = await openPage(bus, "/", { as: null, permissions: ["clipboard-read", "clipboard-write"] });
    await shows(page, "Choose a password first");

    await page.goto(await bus.setupLink());
    await page.getByLabel("New password").fill(PASSWORD);
    await page.getByLabel("Repeat it").fill(`${PASSWORD}!`);
    await page.keyboard.press("Enter");
    await shows(page, "The two passwords differ.");
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.getByLabel("Repeat it").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await shows(page, "Connect your first agent");
    expect(await accessibilityProblems(page)).toEqual([]);

    await page.getByRole("link", { name: "Go to Agents" }).click();
    await button(page, "Add agent").click();
    await page.getByLabel("Name").fill("codex");
    await page.getByLabel("Client").selectOption("Codex");
    await page.getByLabel("Name").press("Enter");
    await button(page, "Copy the client settings").click();
    const settings = await page.evaluate(() => navigator.clipboard.readText());
    expect(settings).toContain(`url = "${bus.url}/mcp"`);
    await button(page, "Done").click();

    await page.getByRole("link", { name: "Needs you" }).click();
    await shows(page, "Waiting for codex to call");
    const codex = bus.withToken(/Bearer (\S+)"/.exec(settings)[1]);
    expect((await codex.call("list_rooms")).rooms).toMatchObject([{ name: "general" }]);
    await shows(page, "Nothing needs you");

    await button(page, "Sign out").click();
    await button(page, "Sign in").waitFor();
    expect(page.errors).toEqual([]);

    await page.goto("/chat/rooms/general");
    await page.getByLabel("Password").fill("a wrong guess");
    await page.keyboard.press("Enter");
    await shows(page, "do not match");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await page.getByLabel("Message #general").fill("half a thought");

    await (await bus.signIn("owner")).call("end_sessions");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    expect(await page.getByLabel("Message #general").inputValue()).toBe("half a thought");
  });
});
