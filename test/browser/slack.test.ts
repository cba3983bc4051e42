import { expect, test } from "vitest";
import { startAssistant, until } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, shows } from "../support/browser.ts";
import { BOT, say, slackStandIn } from "../support/slack.ts";

browserSuite("Slack", () => {
  test("an administrator connects the app and binds a channel, and a mention there shows in the log", async () => {
    const [bus, slack] = await Promise.all([startAssistant(), slackStandIn()]);
    const page = await openPage(bus, "/chat/settings");
    await button(page, "Connect Slack").click();
    await shows(page, `${bus.url}/slack/events`);
    await page.getByLabel("Bot token").fill("xoxb-wrong");
    await page.getByLabel("Signing secret").fill(slack.access.signing_secret);
    await page.getByLabel("Slack API").fill(slack.access.api_url);
    await button(page, "Connect").click();
    await shows(page, "Slack refused with invalid_auth");
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.getByLabel("Bot token").fill(slack.access.bot_token);
    await button(page, "Connect").click();
    await shows(page, "Connected to Acme as @bus.");

    await page.getByRole("link", { name: "Bind a channel" }).click();
    await page.getByLabel("Name", { exact: true }).fill("Ops");
    await page.getByLabel("Channel", { exact: true }).selectOption({ label: "#ops" });
    await page.getByLabel("The bot answers").selectOption("ambient");
    await page.getByLabel("Model that decides").fill("tiny");
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.locator("form button[type=submit]").click();
    await shows(page, "On a message in #ops on Slack");

    await say(bus, slack, `<@${BOT}> when do we ship?`);
    await shows(page, "A mention by designer in #ops");
    await until(() => slack.posted().length === 1);
  });
});
