import { expect, test } from "vitest";
import { startBus } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, shows } from "../support/browser.ts";

const LONE = "owner is the only administrator";
const OUTSIDE = "http_request reaches outside without asking first";
const SECRETS = "Agents can read 1 shared secret";

browserSuite("the security dashboard in a browser", () => {
  test("a scan's findings are dismissed and promoted, and the page follows a scan from elsewhere", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/security");
    await button(page, "Run scan").click();
    await button(page, `Dismiss: ${LONE}`).click();
    await page.getByLabel("Why").fill("We are one person");
    await button(page, "Dismiss").click();
    await isGone(page.getByRole("dialog"));
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, `Promote: ${OUTSIDE}`).click();
    await button(page, "Promote").click();
    await shows(page, "Nothing is open");

    await bus.owner.call("save_secret", { name: "deploy", value: "s3cr3t", hosts: ["example.com"] });
    await bus.owner.call("set_tool_policy", { name: "get_secret", policy: "on" });
    await bus.admin("run_security_scan");
    await shows(page, SECRETS);
    expect(await page.getByRole("list", { name: "Steps of the scan" }).innerText()).not.toContain("not checked");

    await page.getByText("Dismissed", { exact: true }).click();
    await shows(page, "We are one person");
    await page.getByText("Promoted", { exact: true }).click();
    await page.getByRole("link", { name: "See the idea" }).click();
    await page.waitForURL(/feature-requests/);
    await shows(page, OUTSIDE);
    expect(page.errors).toEqual([]);
  });

  test("someone who is no administrator is not offered it", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/security", { as: await bus.addPerson("dana") });
    await shows(page, "For administrators");
    expect(await page.getByRole("link", { name: "Security" }).count()).toBe(0);
    await (await openPage(bus, "/chat/security")).getByRole("link", { name: "Security" }).waitFor();
  });
});
