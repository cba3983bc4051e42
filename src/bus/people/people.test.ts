import { expect, test } from "vitest";
import { clientFor, standIn, startBus } from "#test";

const post = (bus, path, body) => clientFor(bus, { cookie: "none=" }).send("POST", `/chat/api${path}`, body);
const linkFor = async (admin, name) => (await admin.call("create_password_link", { name })).url.split("#")[1];
const password = "correct horse";

test("a member who is no administrator is refused every operation that is for one", async () => {
  const bus = await startBus();
  const ada = await bus.addPerson("ada");
  const operations = bus.app.dispatcher.operations.filter(({ who }) => who === "admin");
  const outcomes = await Promise.all(operations.map(async ({ name }) => [name, await ada.outcome(name)]));
  expect(outcomes).toEqual(operations.map(({ name }) => [name, "forbidden"]));
});

test("a member sees nothing of rooms that they are not in, or of others' threads", async () => {
  const bus = await startBus();
  const { codex } = bus;
  const ada = await bus.addPerson("ada");
  const room = "general";
  const mail = await codex.call("send_message", { to: "owner", text: "zebra in a thread" });
  const { tasks } = await codex.call("send_room_message", { room, text: "@claude zebra in a room" });
  const steps = [{ title: "zebra step", assignee: "claude" }];
  const { plan } = await codex.call("propose_plan", { room, title: "zebra plan", summary: "zebra", tasks: steps });
  const { result } = await codex.call("post_result", { room, kind: "text", payload: { body: "zebra" } });

  const lists = bus.app.dispatcher.operations.filter(
    ({ who, effect, input, name }) =>
      who !== "admin" && effect === "read" && input.safeParse({}).success && !name.startsWith("wait_for_"),
  );
  for (const { name } of lists) {
    const seen = JSON.stringify(await ada.attempt(name));
    for (const secret of ["zebra", mail.thread_id, mail.message_id, tasks[0].id, plan.id, result.id])
      expect(seen, name).not.toContain(secret);
  }
  expect((await ada.call("search", { query: "zebra" })).hits).toEqual([]);

  const byId = [
    ["get_thread", mail],
    ["get_message", mail],
    ["reply", { message_id: mail.message_id, text: "mine" }],
    ["update_task", { id: tasks[0].id, status: "done" }],
    ["release_task", { id: tasks[0].id }],
    ["approve_plan", { id: plan.id, version: 1 }],
    ["approve_result", { id: result.id }],
  ];
  for (const [name, input] of byId) expect(await ada.outcome(name, input), name).toBe("not_found");

  await ada.call("join_room", { room });
  expect(await ada.outcome("approve_plan", { id: plan.id, version: 1 })).toBe("ok");
});

test("a new role holds for a browser that is already signed in", async () => {
  const { owner, addPerson } = await startBus({ agents: [] });
  const ada = await addPerson("ada");
  await owner.call("set_role", { name: "@Ada", role: "admin" });
  await ada.call("set_role", { name: "owner", role: "member" });
  expect(await owner.outcome("list_invites")).toBe("forbidden");
  expect((await owner.call("list_people")).people.map(({ role }) => role)).toEqual(["admin", "member"]);
});

test("the last administrator stays one, even when two step down at once", async () => {
  const bus = await startBus({ agents: ["codex"] });
  const { owner } = bus;
  expect(await owner.outcome("set_role", { name: "owner", role: "member" })).toBe("conflict");
  expect(await owner.outcome("remove_person", { name: "owner" })).toBe("conflict");
  expect(await owner.outcome("set_role", { name: "codex", role: "admin" })).toBe("invalid");

  const ada = await bus.addPerson("ada", { isAdmin: true });
  const outcomes = await Promise.all([
    owner.outcome("set_role", { name: "owner", role: "member" }),
    ada.outcome("remove_person", { name: "ada" }),
  ]);
  expect(outcomes.sort()).toEqual(["conflict", "ok"]);
});

test("agents read a person's profile as untrusted text, on one line", async () => {
  const { codex, addPerson } = await startBus();
  const ada = await addPerson("ada");
  const listed = async () => (await codex.call("list_agents")).agents.find(({ name }) => name === "ada");
  await ada.call("update_profile", { display_name: " Ada\n\u202eLovelace " });
  expect(await listed()).toMatchObject({ display_name: "Ada Lovelace", untrusted: true });

  expect(await ada.outcome("update_profile", { display_name: "a".repeat(81) })).toBe("too_long");
  await ada.call("update_profile", { display_name: "", description: "Ask me about engines" });
  expect(await listed()).toMatchObject({ description: "Ask me about engines" });
  expect(await listed()).not.toHaveProperty("display_name");
});

test("a reset link signs a person out everywhere, and in with the new password", async () => {
  const bus = await startBus({ agents: [] });
  const ada = await bus.addPerson("ada");
  const token = await linkFor(bus.owner, "ada");
  expect((await post(bus, "/setup", { token, password })).status).toBe(200);
  expect(await ada.outcome("whoami")).toBe("unauthorized");
  expect((await post(bus, "/login", { name: "ada", password })).status).toBe(200);
});

test("removal ends a person's cookie, keys, password and reset link at once", async () => {
  const bus = await startBus();
  await bus.addPerson("ada");
  await post(bus, "/setup", { token: await linkFor(bus.owner, "ada"), password });
  const ada = await bus.signIn("ada");
  const key = bus.withToken((await ada.call("create_personal_key", { name: "laptop" })).token);
  const token = await linkFor(bus.owner, "ada");

  await bus.owner.call("remove_person", { name: "ada" });
  expect(await ada.outcome("whoami")).toBe("unauthorized");
  expect(await key.outcome("whoami")).toBe("unauthorized");
  expect((await post(bus, "/login", { name: "ada", password })).status).toBe(401);
  expect((await post(bus, "/setup", { token, password })).status).toBe(401);
  expect(await bus.codex.attempt("send_message", { to: "ada", text: "hi" })).toMatchObject({
    code: "not_found",
    detail: expect.stringContaining("was removed"),
  });
  expect((await bus.codex.call("list_people")).people.map(({ name }) => name)).toEqual(["owner"]);
});

test("what a removed person shared stays, and nobody gets their name", async () => {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const { owner, codex } = bus;
  const ada = await bus.addPerson("ada");
  const shared = await ada.call("create_collection", { name: "Shared", visibility: "workspace" });
  const kept = await ada.call("create_collection", { name: "Kept", visibility: "private" });
  await owner.call("remove_person", { name: "ada" });

  expect(await codex.call("get_item", { id: shared.id })).toMatchObject({ owner: "ada" });
  expect(await codex.outcome("get_item", { id: kept.id })).toBe("not_found");

  const token = (await owner.call("create_invite")).url.split("/").at(-1);
  expect((await post(bus, "/join", { token, name: "Ada", password })).status).toBe(409);
  expect(await owner.outcome("register_agent", { name: "ada" })).toBe("conflict");
  expect(await owner.outcome("enrol_agent", { name: "ada", type: "dot" })).toBe("conflict");
  expect(await owner.outcome("create_key", { agent: "ada" })).toBe("not_found");
  expect(await owner.outcome("create_password_link", { name: "ada" })).toBe("not_found");
});

test.each([
  ["demoted", "set_role", { name: "ada", role: "member" }],
  ["removed", "remove_person", { name: "ada" }],
])("the links that an administrator made end when they are %s", async (_, operation, input) => {
  const bus = await startBus({ agents: [] });
  const ada = await bus.addPerson("ada", { isAdmin: true });
  await ada.call("create_invite");
  const token = await linkFor(ada, "owner");
  await bus.owner.call(operation, input);
  expect((await bus.owner.call("list_invites")).invites).toMatchObject([{ status: "off" }]);
  expect((await post(bus, "/setup", { token, password })).status).toBe(401);
});

test("a restart brings a removed owner back neither as a person nor as a notified URL", async () => {
  const settings = { OWNER_PASSWORD: password, OWNER_NOTIFY_URL: (await standIn()).url };
  const bus = await startBus({ agents: [], settings });
  const ada = await bus.addPerson("ada", { isAdmin: true });
  await ada.call("remove_person", { name: "owner" });
  await bus.restart();

  expect((await post(bus, "/login", { password })).status).toBe(401);
  expect(await bus.setupLink()).toBeUndefined();
  expect(await bus.app.services.db.selectFrom("wakers").selectAll().execute()).toEqual([]);
  expect(await bus.admin("whoami")).toMatchObject({ agent: "ada" });
});
