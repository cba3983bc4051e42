import { expect, test } from "vitest";
import { PROVIDER_KEY, postAsPostmark, smtpServer, startBus, startBusWithEmail, until } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, shows } from "../support/browser.ts";

const PASSWORD = "correct horse battery";
const settings = { OWNER_PASSWORD: PASSWORD };

/** Undoes the quoted-printable in which long lines travel. */
const linkIn = ({ raw }) => /http\S+/.exec(raw.replaceAll("=\r\n", ""))[0];

browserSuite("email", () => {
  test("an administrator sets up SMTP, tests it, confirms an address and signs in by a mailed link", async () => {
    const server = await smtpServer({ allowInsecureAuth: true });
    const nextLink = async () => linkIn(await until(() => server.messages.shift()));
    const bus = await startBus({ settings });
    const page = await openPage(bus, "/chat", { as: null });
    await page.getByLabel("Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Settings" }).click();
    const dialog = page.getByRole("dialog");

    await button(page, "Set up sending").click();
    await dialog.getByLabel("Provider").selectOption("SMTP");
    await dialog.getByLabel("Encryption").selectOption("none");
    const fields = { Host: "127.0.0.1", Port: String(server.port), "User name": "bus", Password: "wrong" };
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
    await dialog.getByLabel("Sender's address").fill("bus@example.com");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(dialog, "Save").click();

    async function sendTest() {
      await button(page, "Test email").click();
      await dialog.getByLabel("To", { exact: true }).fill("olive@example.org");
      await button(dialog, "Send").click();
    }
    await sendTest();
    await shows(dialog, /Not sent: .*535/);
    await button(dialog, "Cancel").click();
    await button(page, "Change sending").click();
    await dialog.getByLabel("Password").fill(PROVIDER_KEY);
    await button(dialog, "Save").click();
    await sendTest();
    await shows(page, "Sent to olive@example.org.");
    expect(server.messages.splice(0)).toMatchObject([{ to: ["olive@example.org"] }]);

    await button(page, "Add an address").click();
    await dialog.getByLabel("Address", { exact: true }).fill("olive@example.org");
    await dialog.getByLabel("Your password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await page.goto(await nextLink());
    await button(page, "Confirm").click();
    await button(page, "Remove address").waitFor();

    const phone = await openPage(bus, "/chat", { as: null });
    await button(phone, "Email me a sign-in or reset link").click();
    await phone.getByLabel("Email address").fill("olive@example.org");
    expect(await accessibilityProblems(phone)).toEqual([]);
    await phone.keyboard.press("Enter");
    await shows(phone, "a link is on its way");
    const link = await nextLink();
    // A scanner's visit does not spend it.
    await button(await openPage(bus, link, { as: null }), "Sign in").waitFor();
    await phone.goto(link);
    await button(phone, "Sign in").click();
    await phone.getByRole("link", { name: "Needs you" }).waitFor();
    await phone.goto(link);
    await button(phone, "Sign in").click();
    await shows(phone, "This link was used or has expired.");
    expect(page.errors).toEqual([]);
  });

  test("the panel gives Postmark's webhook URL, and an invite goes by mail", async () => {
    const bus = await startBusWithEmail();
    const page = await openPage(bus, "/chat/settings");
    await button(page, "Set up receiving").click();
    await button(page, "Make the webhook URL").click();
    const url = await page.getByRole("figure", { name: "the link" }).textContent();
    expect((await postAsPostmark(url, { MessageID: "one", From: "ada@example.org" })).status).toBe(200);

    await page.goto("/chat/people");
    await button(page, "Invite").click();
    await page.getByLabel("Email it to").fill("bob@example.org");
    await button(page, "Send invite").click();
    const bob = await openPage(bus, await bus.nextLink(), { as: null });
    await bob.getByLabel("User name").fill("bob");
    for (const label of ["New password", "Repeat it"]) await bob.getByLabel(label).fill(PASSWORD);
    await bob.getByLabel("links to bob@example.org").check();
    await button(bob, "Join").click();
    await bob.getByRole("link", { name: "Needs you" }).waitFor();

    await page.goto("/chat/people/bob");
    await button(page, "Email a reset link").click();
    expect(await bus.nextLink()).toContain("/chat/setup#");
    await page.goto("/chat/settings");
    await button(page, "Show sent mail").click();
    await shows(page.getByRole("dialog"), "owner invites you to agent-bus");
    expect(await accessibilityProblems(page)).toEqual([]);
  });
});
