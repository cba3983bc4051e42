import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const room = "merger";

/** ada made the room and added codex. claude and bo are outside. */
async function startRoom() {
  const bus = await startBus();
  const [ada, bo] = [await bus.addPerson("ada"), await bus.addPerson("bo")];
  await ada.call("create_room", { name: room, invite_only: true });
  await ada.call("add_member", { room, agent: "codex" });
  return { ...bus, ada, bo };
}

const reviewsOf = async (person) => (await person.call("needs_you")).reviews;

test("outsiders find no trace of an invite-only room, and it answers as one that does not exist", async () => {
  const { ada, bo, codex, claude, owner, admin, withToken } = await startRoom();
  const posted = await codex.call("send_room_message", { room, text: "@claude @bo @ada read the zebra deal" });
  expect(posted).toMatchObject({ tasks: [{ assignee: "ada" }], unresolved: ["claude", "bo"] });
  await codex.call("add_member", { room, agent: "claude" });
  const adminsKey = withToken((await admin("create_key", { agent: "owner" })).token);

  const reads = [
    ...["list_rooms", "get_briefing", "list_tasks", "read_inbox", "list_activity", "needs_you"].map((name) => [name]),
    ["list_changes", { since: 0, limit: 100 }],
    ["search", { query: "zebra" }],
    ["join_room", { room: "merge" }],
  ];
  for (const outsider of [claude, bo, adminsKey]) {
    for (const [name, input] of reads)
      expect(JSON.stringify(await outsider.attempt(name, input)), name).not.toMatch(/merger|deal/);
    for (const name of ["join_room", "read_room", "add_member"]) {
      const hidden = await outsider.attempt(name, { room, agent: "claude" });
      const absent = await outsider.attempt(name, { room: "merged", agent: "claude" });
      expect(hidden).toEqual({ code: "not_found", detail: absent.detail.replace("merged", room) });
    }
  }
  for (const insider of [ada, codex, owner]) expect(texts(await insider.call("read_room", { room }))).toHaveLength(1);
});

test.each(["is removed from it", "was only mentioned before it became invite-only"])(
  "an agent that %s loses sight of its tasks there, and is told to stop",
  async (how) => {
    const { ada, codex, claude } = await startRoom();
    const wasMember = how === "is removed from it";
    if (wasMember) await ada.call("add_member", { room, agent: "claude" });
    else await ada.call("set_room_access", { room, invite_only: false });
    const give = async (text) => (await ada.call("send_room_message", { room, text: `@claude ${text}` })).tasks[0];
    const [finished, unfinished] = [await give("zebra one"), await give("zebra two")];
    await claude.call("update_task", { id: finished.id, status: "done" });
    expect((await claude.call("search", { query: "zebra" })).hits).not.toEqual([]);

    if (wasMember) await ada.call("remove_member", { room, agent: "claude" });
    else await ada.call("set_room_access", { room, invite_only: true });
    const { cursor } = await claude.call("list_changes");
    await ada.call("update_task", { id: finished.id, result: "zebra three" });
    const reads = [["list_my_tasks"], ["get_briefing"], ["read_inbox", { since: 0 }]];
    for (const [name, input] of reads)
      expect(JSON.stringify(await claude.call(name, input)), name).not.toContain("zebra");
    expect((await claude.call("search", { query: "zebra" })).hits).toEqual([]);
    expect(JSON.stringify(await claude.call("list_changes", { since: cursor }))).not.toContain(finished.id);
    expect(await claude.outcome("update_task", { id: finished.id, status: "open" })).toBe("not_found");
    expect(texts(await claude.call("read_inbox", { since: 0 }))).toEqual([
      `${unfinished.code} is no longer yours. Stop work on it.`,
    ]);

    expect((await codex.call("list_tasks")).tasks.map(({ assignee }) => assignee)).toEqual([null, "claude"]);
    expect((await ada.call("update_task", { id: finished.id, status: "open" })).task.assignee).toBeNull();
  },
);

test("its plans, results and reviews are hidden from outsiders, and a step is taken from whoever leaves", async () => {
  const { ada, bo, codex, claude } = await startRoom();
  const tasks = [{ title: "draft", assignee: "codex" }];
  const { plan } = await codex.call("propose_plan", { room, title: "deal", summary: "deal", tasks });
  const { result } = await codex.call("post_result", { room, kind: "text", payload: { body: "deal" } });
  for (const outsider of [bo, claude]) {
    expect(await outsider.outcome("get_plan", { id: plan.id })).toBe("not_found");
    expect(await outsider.outcome("get_plan", { room })).toBe("not_found");
    expect(await outsider.outcome("get_result", { id: result.id })).toBe("not_found");
    expect((await outsider.call("list_plans")).plans).toEqual([]);
  }
  expect(await reviewsOf(bo)).toEqual([]);
  expect(await bo.outcome("approve_plan", { id: plan.id, version: 1 })).toBe("not_found");
  const decide = (id) => bo.attempt("decide_review", { id, version: 1, decision: "approve" });
  expect(await decide(plan.id)).toEqual(await decide("pln_absent"));

  await ada.call("approve_plan", { id: plan.id, version: 1 });
  await ada.call("remove_member", { room, agent: "codex" });
  expect((await ada.call("get_plan", { id: plan.id })).plan.tasks).toMatchObject([{ assignee: null }]);
  expect((await codex.call("list_my_tasks")).tasks).toEqual([]);
});

test("no task in it can be given to an outsider", async () => {
  const { codex } = await startRoom();
  const { task } = await codex.call("create_task", { room, title: "draft" });
  const step = { title: "draft", assignee: "claude" };
  expect(await codex.outcome("create_task", { room, ...step })).toBe("invalid");
  expect(await codex.outcome("update_task", { id: task.id, assignee: "claude" })).toBe("invalid");
  expect(await codex.outcome("propose_plan", { room, title: "deal", summary: "deal", tasks: [step] })).toBe("invalid");
});

test.each([
  ["approve", "ok", "Added claude to #merger."],
  ["reject", "not_found", "Declined to add claude to #merger."],
])("an agent that adds a member only asks the people in the room, who may %s", async (decision, outcome, news) => {
  const { ada, codex, claude } = await startRoom();
  expect(await codex.call("add_member", { room, agent: "claude" })).toMatchObject({
    room: { members: ["ada", "codex"] },
    pending: expect.stringContaining("not added yet"),
  });
  expect(await claude.outcome("read_room", { room })).toBe("not_found");

  const [{ id, version }] = await reviewsOf(ada);
  await ada.call("decide_review", { id, version, decision });
  expect(await claude.outcome("read_room", { room })).toBe(outcome);
  expect(texts(await codex.call("read_inbox"))).toEqual([news]);
});

test("a person's key only asks too, and adding the member by hand settles the question", async () => {
  const { ada, withToken } = await startRoom();
  const key = withToken((await ada.call("create_personal_key", { name: "laptop" })).token);
  expect(await key.call("add_member", { room, agent: "bo" })).toHaveProperty("pending");
  await ada.call("add_member", { room, agent: "bo" });
  expect(await reviewsOf(ada)).toEqual([]);
});

test("only its maker or an administrator opens it or removes others, and anyone may leave", async () => {
  const { ada, bo, codex, claude, admin } = await startRoom();
  await ada.call("add_member", { room, agent: "bo" });
  for (const other of [bo, codex]) {
    expect(await other.outcome("set_room_access", { room, invite_only: false })).toBe("forbidden");
    expect(await other.outcome("remove_member", { room, agent: "ada" })).toBe("forbidden");
  }
  await bo.call("remove_member", { room, agent: "bo" });
  await ada.call("remove_member", { room, agent: "codex" });
  await admin("seed_room", { name: room, members: [] });
  for (const former of [bo, codex]) expect(await former.outcome("join_room", { room })).toBe("not_found");

  await ada.call("set_room_access", { room, invite_only: false });
  expect(await claude.outcome("join_room", { room })).toBe("ok");
});

test("an agent that is registered again needs a new invitation", async () => {
  const { ada, codex, admin, register } = await startRoom();
  await codex.call("add_member", { room, agent: "claude" });
  for (const name of ["codex", "claude"]) await admin("revoke_agent", { name });
  const { rooms } = await (await register("codex")).call("list_rooms");
  expect(rooms.map(({ name }) => name)).toEqual(["general"]);
  expect(await reviewsOf(ada)).toEqual([]);
});
