import { expect, test } from "vitest";
import { browserSuite, button, openPage, PHONE, shows } from "../support/browser.ts";
import { connectedDesk, eventually, openCodex } from "./support/desk.ts";

const PROMPT = "Plan the checkout page with Codex.";
const PLAN = {
  room: "shop",
  title: "Checkout page",
  summary: "Codex writes the route, and Claude the form that calls it.",
  tasks: [
    { title: "Write the route", assignee: "codex" },
    { title: "Write the form", assignee: "claude", depends_on: [1] },
  ],
};

/** A model that proposes the plan when it is asked to, and does each step that its inbox shows as free to start. */
function planAndWork(latest) {
  if (latest.includes(PROMPT)) {
    return [
      { tool: "create_room", input: { name: "shop" } },
      { tool: "add_member", input: { room: "shop", agent: "codex" } },
      { tool: "propose_plan", input: PLAN },
    ];
  }
  const inbox = latest.includes("open_not_shown") ? latest.replaceAll("\\", "") : "";
  const [, id, title] = /"code":"(AB-\d+)","title":"([^"]+)","status":"open"[^}]+"waiting_on":\[\]/.exec(inbox) ?? [];
  if (!id) return [];
  return [
    { tool: "update_task", input: { id, status: "working" } },
    { tool: "post_result", input: { room: "shop", task_id: id, kind: "text", payload: { title, body: "It works." } } },
    { tool: "update_task", input: { id, status: "done" } },
  ];
}

browserSuite("two real clients and a person", () => {
  test("Claude Code proposes a plan, a phone approves it, and each client is woken for its step and its verdict", async () => {
    const desk = await connectedDesk("claude");
    await desk.agentBus("connect", "codex");
    desk.model.react = planAndWork;
    await openCodex(desk, "codex");
    const claude = desk.terminal("claude");
    await desk.idle("claude");
    const page = await openPage(desk.bus, "/chat", { viewport: PHONE });
    const plan = async () => (await desk.bus.owner.call("list_plans")).plans[0];

    await claude.type(PROMPT);
    await claude.shows(/Turn over/);
    expect(await plan()).toMatchObject({ author: "claude", status: "pending" });
    await button(page.getByRole("article", { name: PLAN.title }), "Approve").click();

    await eventually(async () => (await plan()).status === "done");
    for (const { title } of PLAN.tasks) {
      await button(page.getByRole("article", { name: title }), "Approve").click();
      await eventually(() =>
        desk.model.turns.some(({ latest }) => new RegExp(`Approved your result[^}]+${title}`).test(latest)),
      );
    }
    await shows(page, "Nothing needs you");
    expect(page.errors).toEqual([]);
  });
});
