import { expect, test } from "vitest";
import { startBus, until } from "#test";
import { browserSuite, button, isGone, openPage, PHONE, shows } from "../support/browser.ts";

const aPlan = {
  room: "general",
  title: "Speed up the parser",
  summary: "It is **slow**.",
  tasks: [
    { title: "Profile it", assignee: "codex" },
    { title: "Rewrite it in Rust", assignee: "codex" },
    { title: "Fix the hot loop", assignee: "codex", depends_on: [1, 2] },
  ],
};

browserSuite("deciding in the page", () => {
  test("a plan appears without a reload, is edited and approved, is carried out, and its result is approved", async () => {
    const bus = await startBus();
    const { codex, claude } = bus;
    const page = await openPage(bus, "/chat", { viewport: PHONE });
    await page.getByRole("heading", { name: "Agents" }).waitFor();

    const { id } = (await codex.call("propose_plan", aPlan)).plan;
    const card = page.getByRole("article", { name: aPlan.title });
    await shows(card, "Fix the hot loop");
    await expect.poll(() => page.title()).toBe("(1) Needs you · agent-bus");

    await button(card, "Edit").click();
    await button(page, "Remove Step 2").click();
    const step = page.getByRole("group", { name: "Step 2" });
    await step.getByLabel("Title").fill("Cache the tokens");
    await step.getByLabel("Assignee").selectOption("claude");
    await button(page, "Save changes").click();
    await shows(card, "Version 2, edited by owner");
    await button(card, "Approve").click();
    await shows(page, "Nothing needs you");
    await expect.poll(() => page.title()).toBe("Needs you · agent-bus");

    const { plan } = await codex.call("get_plan", { id });
    expect(plan).toMatchObject({
      status: "executing",
      decision: { decided_by: "owner", version: 2 },
      tasks: [{ title: "Profile it" }, { title: "Cache the tokens", assignee: "claude", depends_on: [1] }],
    });

    await page.goto(`/chat/plans/${id}`);
    const graph = page.getByRole("region", { name: "Dependency graph" });
    await shows(graph, `After ${plan.tasks[0].code}`);
    await button(page, "Pause").click();
    await button(page, "Resume").waitFor();
    expect(await codex.outcome("update_task", { id: plan.tasks[0].id, status: "done" })).toBe("paused");
    await button(page, "Resume").click();
    await button(page, "Pause").waitFor();
    await codex.call("update_task", { id: plan.tasks[0].id, status: "done" });
    await claude.call("update_task", { id: plan.tasks[1].id, status: "done" });
    await shows(page, "2 of 2 done");

    await claude.call("post_result", { room: "general", kind: "tests", payload: { passed: 41, failed: 0 } });
    await page.getByRole("link", { name: /Needs you/ }).click();
    await button(page.getByRole("article", { name: /41 passed/ }), "Approve").click();
    await shows(page, "Nothing needs you");
    expect((await claude.call("read_inbox")).messages.at(-1).text).toMatch(/^Approved your result/);
    expect(page.errors).toEqual([]);
  });

  test("approving a plan that another tab has edited is refused, and the page shows the new text", async () => {
    const bus = await startBus();
    const { id } = (await bus.codex.call("propose_plan", aPlan)).plan;
    const page = await openPage(bus, null);
    await page.route(/\/api\/(events|changes)/, () => {});
    await page.goto("/chat");
    await shows(page, "Profile it");

    await bus.owner.call("edit_plan", { id, version: 1, tasks: [{ title: "Delete it", assignee: "codex" }] });
    const [answer] = await Promise.all([page.waitForResponse(/approve$/), button(page, "Approve").click()]);

    expect(answer.status()).toBe(409);
    await shows(page, "edited since you saw it");
    await shows(page, "Delete it");
    expect((await bus.codex.call("get_plan", { id })).plan.status).toBe("pending");
  });

  test("a card names its step, and the pages of the step and its plan show that changes were requested", async () => {
    const bus = await startBus();
    const { plan } = await bus.claude.call("propose_plan", aPlan);
    await bus.owner.call("approve_plan", { id: plan.id, version: 1 });
    const card = { room: "general", kind: "tests", payload: { passed: 12, failed: 1 }, task_id: "AB-101" };
    const { result } = await bus.codex.call("post_result", card);
    const page = await openPage(bus, "/chat", { viewport: PHONE });
    const cards = page.getByRole("region", { name: "Result cards" });

    await page.getByRole("link", { name: "For AB-101: Profile it" }).click();
    await shows(cards, "Awaiting review");
    await bus.owner.call("request_changes", { id: result.id, note: "Fix the 500" });
    await shows(cards, "Changes requested");

    await page.getByRole("link", { name: "Step of a plan" }).click();
    await page.getByRole("heading", { level: 1, name: aPlan.title }).waitFor();

    await cards.getByRole("link", { name: /12 passed/ }).click();
    await shows(page, "Fix the 500");

    expect(page.errors).toEqual([]);
  });

  test("each kind of result has its card, and a decision on one can be undone", async () => {
    const bus = await startBus();
    const post = async (kind, payload) =>
      (await bus.codex.call("post_result", { room: "general", kind, payload })).result;
    const url = "https://images.example.com/gone.png";
    await post("pr", { url: "https://example.com/1", title: "Fix", repo: "a/b", number: 1, files: ["src/a.ts"] });
    await post("tests", { passed: 3, failed: 1, failures: [{ name: "adds", message: "expected 2" }] });
    await post("file", { name: "report.csv", size: 2500, preview: "a,b" });
    await post("screenshot", { url });
    const { id } = await post("text", { title: "Findings", body: "All *good*." });
    const page = await openPage(bus, null);
    await page.route(url, (route) => route.abort());
    await page.goto("/chat/rooms/general");

    for (const text of ["a/b#1", "src/a.ts", "expected 2", "2.5KB", "All good."]) await shows(page, text);
    expect(await page.getByRole("link", { name: url }).getAttribute("href")).toBe(url);

    const card = page.getByRole("article", { name: "Findings" });
    await button(card, "Request changes").click();
    await card.getByLabel("Your note").fill("Say more.");
    await button(card, "Request changes").click();
    await shows(card, "Changes requested by owner");
    expect((await bus.codex.call("read_inbox")).messages[0].text).toContain("Say more.");
    await button(card, "Undo").click();
    await shows(card, "Awaiting review");
    await button(card, "Approve").click();
    await button(page.getByRole("alertdialog", { name: "Result approved." }), "Undo").click();
    await shows(card, "Awaiting review");
    expect((await bus.codex.call("get_result", { id })).result).toMatchObject({ status: "pending", version: 3 });
  });

  test("a question is answered in one tap, and a double click decides only one thing", async () => {
    const bus = await startBus();
    for (const text of ["Deploy the API?", "Deploy the site?"]) {
      await bus.codex.call("send_message", { to: "owner", text: `${text} [answers: Yes | Ask @claude]` });
    }
    const page = await openPage(bus, "/chat");
    const first = page.getByRole("article", { name: /the API/ });
    const { x, y } = await button(first, "Ask claude").boundingBox();
    await page.mouse.click(x + 20, y + 10);
    await isGone(first);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, "Yes").click();

    await shows(page, "Nothing needs you");
    expect((await bus.codex.call("read_inbox")).messages.map(({ text }) => text)).toEqual(["Ask claude", "Yes"]);
    expect((await bus.claude.call("list_my_tasks")).tasks.map(({ creator }) => creator)).not.toContain("owner");
  });

  test("a question from a room has its link and takes a written answer, and a card is one line of activity", async () => {
    const { codex, ...bus } = await startBus();
    await codex.call("send_room_message", { room: "general", text: "@owner is https://example.com/pr/7 `ready`?" });
    await codex.call("post_result", { room: "general", kind: "text", payload: { body: "done" } });
    // The page lists only today's activity, so the browser is where midnight is half a day away.
    const pastNoon = new Date().getUTCHours() - 12;
    const page = await openPage(bus, "/chat", { timezoneId: `Etc/GMT${pastNoon < 0 ? "" : "+"}${pastNoon}` });
    const question = page.getByRole("article", { name: /ready/ });
    await question.getByRole("link", { name: /example\.com/ }).waitFor();
    await shows(page, "posted a result in #general");
    expect(await page.getByRole("link", { name: "posted in #general" }).count()).toBe(1);

    await button(question, "Reply").click();
    await question.getByLabel("Your note").fill("Not yet.");
    await button(question, "Reply").click();
    await isGone(question);
    expect((await codex.call("read_inbox")).messages).toMatchObject([{ text: expect.stringMatching(/Not yet\.$/) }]);
  });

  test("stalled work is reassigned, and agents that wake each other too often are paused, from Needs you", async () => {
    const bus = await startBus({ settings: { PAIR_CAP: 1, RATE_LIMIT_MAX: 1000, STALL_MINUTES: 1 } });
    const { task } = await bus.owner.call("create_task", { room: "general", title: "Port it", assignee: "codex" });
    await bus.advance(2 * 60_000);
    for (const text of ["ping", "ping"]) await bus.codex.attempt("send_message", { to: "claude", text });
    const page = await openPage(bus, "/chat");

    const stalled = page.getByRole("article", { name: /has stalled/ });
    await stalled.getByLabel(`Assignee of ${task.code}`).selectOption("claude");
    await isGone(stalled);
    expect((await bus.claude.call("list_my_tasks")).tasks).toMatchObject([{ id: task.id }]);

    await button(page, "Pause codex").click();
    await shows(page, "codex is paused");
    await until(async () => (await bus.owner.call("needs_you")).reviews.length === 0);
  });
});
