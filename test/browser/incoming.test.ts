import { expect, test } from "vitest";
import { postAsPostmark, startBusWithEmail, until } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, PHONE, shows } from "../support/browser.ts";

const MARKUP = '<img src="https://example.org/pixel"> ![a](https://example.org/pixel)';

browserSuite("the Incoming page", () => {
  test("messages arrive live, are filtered, read, put back, filed and written by hand", async () => {
    const bus = await startBusWithEmail();
    const { secret_url } = await bus.owner.call("start_receiving_email");
    await bus.owner.call("create_collection", { name: "Billing" });
    const page = await openPage(bus, "/chat/incoming");
    await shows(page, "No incoming messages yet");

    const Attachments = [{ Name: "invoice.txt", Content: btoa("Pay the walrus"), ContentType: "text/plain" }];
    const email = { MessageID: "one", From: "ada@example.org", Subject: "Invoice", TextBody: MARKUP, Attachments };
    await postAsPostmark(secret_url, email);
    await bus.codex.call("save_message", { source: "sms", text: "Running late", visibility: "workspace" });
    const unread = page.getByRole("img", { name: "Unread" });
    await until(async () => (await unread.count()) === 2);
    expect(await accessibilityProblems(page)).toEqual([]);

    await page.getByLabel("Source").selectOption("Email (1 unread)");
    await isGone(page.getByRole("link", { name: "Running late" }));
    await page.getByRole("link", { name: "Invoice" }).click();
    await shows(page.getByRole("article"), MARKUP);
    await page.getByRole("link", { name: "invoice.txt" }).waitFor();
    expect(await page.getByRole("article").locator("img").count()).toBe(0);
    await until(async () => (await bus.owner.call("check_email")).count === 0);
    expect(await accessibilityProblems(page)).toEqual([]);

    await button(page, "Mark unread").click();
    await until(async () => (await unread.count()) === 2);
    await page.getByRole("listitem").filter({ hasText: "Invoice" }).getByRole("checkbox").check();
    await button(page, "Mark read").click();
    await until(async () => (await unread.count()) === 1);
    await button(page, "Add to collection").click();
    await page.getByText("Billing").click();
    await until(async () => (await bus.owner.call("list_messages", { collection: "Billing" })).count === 1);

    await page.setViewportSize(PHONE);
    await page.goto("/chat/incoming?unread=true");
    await button(page, "New entry").click();
    await page.getByLabel("Text").fill("Call the printer back");
    await button(page, "Add").click();
    await page.getByRole("link", { name: "Call the printer back" }).waitFor();
    await button(page, "Mark all read").click();
    await shows(page, "Nothing matches");
    expect((await bus.codex.call("list_messages", { unread_only: true })).count).toBe(2);
    expect(page.errors).toEqual([]);
  });
});
