import { expect, test } from "vitest";
import { standIn, startBus, until } from "#test";
import { browserSuite, button, isGone, openPage, shows } from "../support/browser.ts";
import { CLAUDE_CALLBACK, holderOf, registeredClient, startOAuthBus } from "../support/oauth.ts";

const panel = (page, name) => page.getByRole("region", { name, exact: true });

async function confirm(page, verb, what) {
  await button(page, `${verb} ${what}`).click();
  await button(page.getByRole("dialog"), verb).click();
  await isGone(page.getByRole("dialog"));
}

browserSuite("managing in the page", () => {
  test("a room is made and its members changed, and an agent is edited, paused and revoked", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/rooms");
    await button(page, "New room").click();
    await page.getByLabel("Name").fill("Design");
    await page.getByLabel("claude").uncheck();
    await button(page, "Create room").click();
    await button(page, "Members: 2").click();
    await button(page, "Add claude").click();
    await button(page, "Remove claude").waitFor();
    await button(page, "Remove codex").click();
    await button(page, "Add codex").waitFor();
    expect((await bus.claude.call("list_rooms")).rooms[0]).toMatchObject({
      name: "design",
      members: ["claude", "owner"],
    });

    await page.goto("/chat/agents/codex");
    await page.getByLabel("Description").fill("Writes tests");
    await page.getByLabel("workspace").check();
    await button(page, "Save profile").click();
    await shows(page, "Profile saved.");
    const { members } = await bus.admin("list_members");
    expect(members[1]).toMatchObject({ description: "Writes tests", toolsets: ["bus", "workspace"] });

    const writes = (agent) => bus[agent].outcome("set_status", { status: "busy" });
    await button(page, "Pause").click();
    await shows(page, "codex is paused");
    expect([await writes("codex"), await writes("claude")]).toEqual(["paused", "ok"]);
    await confirm(page, "Revoke", "codex");
    await shows(page, "codex was revoked");
    expect(await bus.codex.over("rest").outcome("whoami")).toBe("unauthorized");

    await button(page, "Pause all").click();
    await button(page, "Resume all").waitFor();
    expect(await writes("claude")).toBe("paused");
    await button(page, "Resume all").click();
    await button(page, "Pause all").waitFor();
    expect(await writes("claude")).toBe("ok");
    expect(page.errors).toEqual([]);
  });

  test("a person sees who holds which task and file, and releases, reassigns and finishes work", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/tasks");
    await button(page, "New task").click();
    await page.getByLabel("Title").fill("Port the parser");
    await button(page, "Create task").click();
    await shows(page, "Unplanned");
    const task = async () => (await bus.owner.call("get_task", { id: "AB-101" })).task;

    await bus.codex.call("claim_task", { room: "general" });
    await shows(panel(page, "Working"), "claim ends");
    await button(page, "Release AB-101").click();
    await panel(page, "Open").waitFor();
    expect(await task()).toMatchObject({ assignee: null, status: "open" });
    await page.getByLabel("Assignee of AB-101").selectOption("claude");
    await button(page, "Release AB-101").waitFor();
    await page.getByLabel("Status of AB-101").selectOption("done");
    await panel(page, "Done").waitFor();
    expect(await task()).toMatchObject({ assignee: "claude", status: "done" });

    const reservation = { project: "shop", paths: ["src/**"], reason: "porting" };
    await bus.codex.call("reserve_files", reservation);
    await page.getByRole("link", { name: "Reservations" }).click();
    await shows(panel(page, "shop"), "porting");
    await button(page, "Release src/**").click();
    await shows(page, "No files are reserved");
    expect(await bus.claude.outcome("reserve_files", reservation)).toBe("ok");
  });

  test("saving a note on the board never erases what an agent wrote meanwhile", async () => {
    const bus = await startBus();
    const key = "decisions/db";
    const page = await openPage(bus, "/chat/board");
    await button(page, "New note").click();
    await page.getByLabel("Key", { exact: true }).fill(key);
    await page.getByLabel("Text").fill("SQLite");
    await button(page, "Save").click();
    await button(page, `Edit ${key}`).click();
    await bus.codex.call("board_put", { key, value: "PostgreSQL", expected_version: 1 });
    await shows(page, "PostgreSQL");
    await page.getByLabel("Text").fill("SQLite, in WAL mode");
    await button(page, "Save").click();

    await page.getByRole("dialog").getByRole("alert").waitFor();
    expect(await page.getByLabel("Text").inputValue()).toBe("SQLite, in WAL mode");
    expect((await bus.codex.call("board_get", { key })).entry.value).toBe("PostgreSQL");
  });

  test("a webhook is set, tested and followed, and its secret never comes back", async () => {
    const bus = await startBus();
    const receiver = await standIn((_request, response, count) => response.writeHead(count === 1 ? 500 : 200).end());
    const secret = "a secret of enough letters";
    const page = await openPage(bus, "/chat/agents/codex");
    const wakeUps = panel(page, "Wake-ups");
    await wakeUps.getByLabel("Wake it by").selectOption("Webhook");
    await wakeUps.getByLabel("URL").fill(receiver.url);
    await wakeUps.getByLabel("Signing secret").fill(secret);
    await button(page, "Save wake-ups").click();

    await button(page, "Send a test").click();
    await shows(page, "The test failed");
    expect(await wakeUps.getByLabel("Signing secret").inputValue()).toBe("");
    expect(await page.content()).not.toContain(secret);

    await button(page, "Save wake-ups").click();
    await shows(page, "Wake-ups saved.");
    await bus.claude.call("send_message", { to: "codex", text: "wake up" });
    await shows(panel(page, "Recent deliveries").getByRole("listitem").filter({ hasText: "from claude" }), "Delivered");

    await wakeUps.getByLabel("Wake it by").selectOption("");
    await button(page, "Save wake-ups").click();
    await shows(page, "Wake-ups are off.");
    expect((await bus.admin("list_wakers")).wakers).toEqual([]);
  });

  test("a cloud agent is added, paired with the code on its page, shared with another, and disconnected", async () => {
    const bus = await startOAuthBus();
    const page = await openPage(bus, "/chat/agents");
    await button(page, "Add agent").click();
    await page.getByLabel("Name").fill("cloud");
    await page.getByLabel("Client").selectOption("claude-cloud");
    await page.getByLabel("Name").press("Enter");
    await button(page, "New pairing code").click();
    const code = await page.getByRole("figure", { name: "the pairing code" }).locator("pre").innerText();

    const client = await registeredClient(bus, CLAUDE_CALLBACK);
    const tokens = await client.redeem((await client.consent({ code })).location.searchParams.get("code"));
    expect(await holderOf(bus, tokens)).toBe("cloud");
    await shows(panel(page, "Set-up"), "Connected.");

    await page.getByLabel("Also reached via").selectOption("duet");
    await until(async () => (await bus.admin("describe_setup", { agent: "cloud" })).via === "duet");

    await button(page, "New client").click();
    await page.getByLabel("Client ID").fill("partner");
    await page.getByLabel("Redirect URIs").fill(` ${CLAUDE_CALLBACK}\r\n\r\n`);
    await button(page, "Save client").click();
    await shows(panel(page, "Static clients"), "For cloud, with 1 redirect URI");
    await confirm(page, "Remove", "the client partner");

    await confirm(page, "Revoke", "the connection from claude.ai");
    expect(await holderOf(bus, tokens)).toBe("unauthorized");
    expect(page.errors).toEqual([]);
  });
});
