import { expect, test } from "vitest";
import { outsideMcpServer, standIn, startAssistant, violates } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, shows } from "../support/browser.ts";

browserSuite("tools in a browser", () => {
  test("a secret is stored, an HTTP tool sends it, and the page shows the use but never the value", async () => {
    const bus = await startAssistant();
    const service = await standIn();
    const page = await openPage(bus, "/chat/secrets");
    await button(page, "New secret").click();
    await page.getByLabel("Name").fill("forecast");
    await page.getByLabel("Value").fill("s3cr3t");
    await page.getByLabel("Hosts").fill(service.url);
    await button(page, "Save").click();
    await shows(page, "never used");

    await page.goto("/chat/tools");
    await button(page, "New HTTP tool").click();
    await page.getByLabel("Name", { exact: true }).fill("weather");
    await page.getByLabel("Description").fill("Gives the forecast");
    await page.getByLabel("URL").fill(`${service.url}/{city}`);
    await page.getByLabel("Headers").fill("X-Key: {{vault:forecast}}\n");
    await page.getByLabel("Arguments").fill('{"properties": {"city": {"type": "string"}}, "required": ["city"],}');
    await button(page, "Save").click();
    await shows(page, "The arguments are not JSON");
    await page.getByLabel("Arguments").fill('{"properties": {"city": {"type": "string"}}, "required": ["city"]}');
    await button(page, "Save").click();
    await page.getByLabel("Policy of weather").waitFor();
    await bus.codex.call("weather", { city: "Oslo" });
    expect(service.requests).toMatchObject([{ url: "/Oslo", headers: { "x-key": "s3cr3t" } }]);

    await page.goto("/chat/activity");
    await shows(page, `sent the secret forecast to ${new URL(service.url).host} with weather`);
    await page.goto("/chat/secrets");
    await button(page, "Edit forecast").click();
    expect(await page.getByLabel("Value").inputValue()).toBe("");
    expect(await accessibilityProblems(page)).toEqual([]);
  });

  test("an MCP server is connected after a wrong token, and its tools then ask first", async () => {
    const bus = await startAssistant();
    const outside = await outsideMcpServer({ token: "right" });
    const page = await openPage(bus, "/chat/tools");
    await button(page, "Connect a server").click();
    await page.getByLabel("Name", { exact: true }).fill("calc");
    await page.getByLabel("URL").fill(outside.url);
    await page.getByLabel("Token", { exact: true }).fill("wrong");
    await page.getByLabel("Its tools").selectOption("ask");
    await button(page, "Connect").click();
    await shows(page, "refused our token");
    await page.getByLabel("Token", { exact: true }).fill("right");
    await button(page, "Connect").click();

    await shows(page, "calc has 1 tool.");
    expect(await page.getByLabel("Policy of calc__add").inputValue()).toBe("ask");
    expect(await accessibilityProblems(page)).toEqual([]);
  });

  test("a guardrail is made and tried, and the run that it blocks shows why", async () => {
    const bus = await startAssistant();
    const page = await openPage(bus, "/chat/guardrails");
    await button(page, "New guardrail").click();
    await page.getByLabel("Title").fill("No card numbers");
    await page.getByLabel("What to look for").fill("It holds a card number");
    await page.getByLabel("Check what members ask").check();
    await button(page, "Save").click();
    await shows(page, "Blocks outsiders and members");
    bus.model.verdict = violates((await bus.owner.call("list_guardrails")).guardrails[1].name);
    await page.getByLabel("Text to check").fill("4111 1111");
    await button(page, "Check").click();
    await shows(page, "No card numbers: So the model found");
    expect(await accessibilityProblems(page)).toEqual([]);

    const run = await bus.ask(bus.owner, "Charge 4111 1111");
    await page.goto(`/chat/runs/${run.id}`);

    await shows(page, "No card numbers (block): So the model found");
    expect(page.errors).toEqual([]);
  });
});
