import { expect, test } from "vitest";
import { startBus, texts } from "#test";
import { PNG } from "../../../test/support/images.ts";

const room = "general";

/** claude's idea, which `assign` gives to codex. pat is in the room, and no administrator. */
async function scene() {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const { claude, codex, owner } = bus;
  const pat = await bus.addPerson("pat");
  await pat.call("join_room", { room });
  const { id } = await claude.call("create_feature_request", { title: "Dark mode", description: "For late nights" });
  const card = () => claude.call("get_feature_request", { id });
  return {
    ...{ ...bus, pat, id, card },
    lane: async () => (await card()).status,
    waiting: async (person = owner) => (await person.call("needs_you")).reviews,
    assign: async () => (await owner.call("approve_feature_request", { id, version: 1, assignee: "codex", room })).task,
    handIn: async (task) =>
      (await codex.call("post_result", { room, task_id: task.id, kind: "text", payload: { body: "Built" } })).result,
  };
}

test("only an administrator in a browser approves an idea, and only the version that they saw", async () => {
  const { claude, owner, pat, admin, withToken, id, waiting, lane } = await scene();
  const [review] = await waiting();
  expect(review).toMatchObject({ kind: "feature_idea", subject: id, requested_by: "claude", version: 1 });
  expect(await waiting(pat)).toEqual([]);

  const approval = { id, version: 1, assignee: "codex", room };
  const ownersKey = withToken((await admin("create_key", { agent: "owner" })).token);
  for (const other of [claude, pat, ownersKey]) {
    expect(await other.outcome("approve_feature_request", approval)).toBe("forbidden");
    expect(await other.outcome("move_feature_request", { id, status: "shipped" })).toBe("forbidden");
  }
  expect(await pat.outcome("decide_review", { ...review, decision: "approve" })).toBe("conflict");

  await claude.call("add_feature_screenshot", { id, data_base64: PNG.toString("base64") });
  expect(await owner.outcome("approve_feature_request", approval)).toBe("conflict");
  expect((await owner.attempt("approve_feature_request", { id, version: 2 })).detail).toContain("not connected");
  expect(await lane()).toBe("idea");
  await owner.call("approve_feature_request", { ...approval, version: 2 });
  expect(await owner.outcome("approve_feature_request", { ...approval, version: 3 })).toBe("conflict");
});

test("an approved request can be neither changed nor deleted", async () => {
  const { claude, owner, id, assign, card } = await scene();
  await assign();
  expect(await card()).toMatchObject({ can_edit: false, can_manage: false });
  expect(await claude.outcome("update_feature_request", { id, title: "More" })).toBe("conflict");
  expect(await claude.outcome("add_feature_screenshot", { id, data_base64: PNG.toString("base64") })).toBe("conflict");
  expect(await claude.outcome("archive_items", { ids: [id] })).toBe("forbidden");
  expect(await claude.outcome("delete_feature_request", { id, permanent: true })).toBe("forbidden");
  expect(await owner.outcome("delete_feature_request", { id })).toBe("conflict");
});

test("a declined idea goes to the trash with a note to its author, and waits again when it is restored", async () => {
  const { claude, owner, id, waiting } = await scene();
  await owner.call("decide_review", { ...(await waiting())[0], decision: "decline", note: "Not this year" });
  expect(texts(await claude.call("read_inbox"))).toEqual([expect.stringMatching(/^Declined.*Not this year$/s)]);
  expect((await claude.call("list_feature_requests")).count).toBe(0);
  await claude.call("restore_items", { ids: [id] });
  expect(await waiting()).toHaveLength(1);
  await claude.call("delete_feature_request", { id, permanent: true });
  expect(await waiting()).toEqual([]);
});

test("a removed screenshot is no longer served", async () => {
  const { claude, id, url, advance } = await scene();
  const { path } = await claude.upload(`/feature-requests/${id}/screenshots`, "shot.png", PNG);
  expect((await fetch(url + path)).status).toBe(200);
  expect((await claude.call("remove_feature_screenshot", { id, path })).screenshots).toEqual([]);
  await advance(0);
  expect((await fetch(url + path)).status).toBe(404);
});

test("a member's result card is the second gate, which only an administrator passes", async () => {
  const { codex, owner, pat, assign, handIn, waiting, lane } = await scene();
  const task = await assign();
  const taskNow = async () => (await codex.call("get_task", { id: task.id })).task;
  expect(await taskNow()).toMatchObject({ title: "Dark mode", text: expect.stringContaining("For late nights") });

  const first = await handIn(task);
  await codex.call("update_task", { id: task.id, status: "done" });
  expect([await lane(), await waiting(), await waiting(pat)]).toMatchObject(["ready", [{ id: first.id }], []]);
  expect(await pat.outcome("approve_result", { id: first.id })).toBe("forbidden");
  await owner.call("request_changes", { id: first.id, note: "Keep the contrast" });
  expect([await lane(), (await taskNow()).status]).toEqual(["approved", "open"]);

  const { id } = await handIn(task);
  await owner.call("approve_result", { id });
  expect([await lane(), (await taskNow()).status, await waiting()]).toEqual(["shipped", "done", []]);
  expect(await pat.outcome("undo_result_decision", { id })).toBe("forbidden");
  await owner.call("undo_result_decision", { id });
  expect(await lane()).toBe("ready");
});

test("a task that is finished without a card still waits for an administrator, until a card takes its place", async () => {
  const { codex, owner, assign, handIn, waiting, lane } = await scene();
  const task = await assign();
  const finish = () => codex.call("update_task", { id: task.id, status: "done", result: "On staging" });
  await finish();
  const [review] = await waiting();
  expect(review).toMatchObject({ kind: "feature_release", detail: expect.stringContaining("On staging") });
  await owner.call("decide_review", { ...review, decision: "changes", note: "Keep the contrast" });
  expect(texts(await codex.call("read_inbox")).join()).toContain("Keep the contrast");
  expect(await lane()).toBe("approved");

  await finish();
  const { id } = await handIn(task);
  expect(await waiting()).toMatchObject([{ id, kind: "result" }]);
});

test("a card that goes back to the ideas closes its task, whose result then ships nothing", async () => {
  const { codex, owner, id, assign, handIn, lane } = await scene();
  const task = await assign();
  const result = await handIn(task);
  await owner.call("move_feature_request", { id, status: "idea" });
  expect((await codex.call("get_task", { id: task.id })).task).toMatchObject({ status: "done" });
  await owner.call("approve_result", { id: result.id });
  expect(await lane()).toBe("idea");
});
